"""The story of a finished fight, as one seat knows it."""

from itertools import takewhile

from tactics.engine.events import Attacked, Thrown
from tactics.referee.referee import Referee
from tactics.referee.roles import Role
from tactics.words import story


def retold(referee: Referee, role: Role) -> dict[story.Topic, str]:
    """Of the latest fight, where an evening has had several."""
    entries = list(enumerate(referee.entries))[::-1]
    latest = list(takewhile(lambda each: not each[1].frames[0].before.free, entries))
    attacks = [
        report
        for index, entry in reversed(latest)
        if any(isinstance(frame.event, Attacked | Thrown) for frame in entry.frames)
        for report in referee.reports(role, index)
    ]
    return story.story(attacks, referee.view(role))
