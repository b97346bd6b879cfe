"""What today's code makes of a saved fight, against the account beside it."""

import json
from itertools import zip_longest

from tactics.referee.roles import Role
from tactics.referee.saves import load_fight
from tactics.system.errors import TacticsError
from tests.released_fights.account import account


def difference(path):
    """The first one, or None."""
    try:
        referee = load_fight(path)
    except TacticsError as error:
        return str(error)
    then = json.loads(path.with_suffix(".json").read_bytes())
    now = account(lambda position, side: referee.view(Role(side), position), len(referee.entries))
    for number, (old, new) in enumerate(zip_longest(then, now)):
        if old != new:
            return f"{path}, order {number}: then {old}, now {new}"
    return None
