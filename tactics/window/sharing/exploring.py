"""Switching exploring on in free play that has begun."""

from dataclasses import replace

from tactics.engine.secrecy import for_table, is_imported
from tactics.referee.referee import Referee
from tactics.referee.roles import Role
from tactics.system.errors import TacticsError


def taken_to_table(referee: Referee) -> Referee | None:
    """Free play that began unshared, played again `for_table`; None unless that can and must be."""
    old = referee.scene
    new = for_table(replace(old, mission=replace(old.mission, fog=True)))
    same = referee.fog and replace(old.mission, fog=True) == new.mission
    same &= old.options == new.options
    if same or not (is_imported(old) and referee.began_free and referee.free) or referee.rolled:
        return None
    again = Referee(new, referee.players, referee.seed, fog=True, free=True)
    try:
        for entry in referee.entries:
            again.submit(Role(entry.seat), entry.order)
    except TacticsError:
        return None
    places = [
        {f.mark: f.at for f in each.view(Role(None)).scene.figures} for each in (referee, again)
    ]
    return again if places[0] == places[1] else None
