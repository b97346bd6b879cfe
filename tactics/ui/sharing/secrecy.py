"""What a shared table keeps from the players by default."""

from dataclasses import replace

from tactics.errors import TacticsError
from tactics.model.scene import Scene
from tactics.referee.referee import Referee
from tactics.referee.roles import Role


def imported(scene: Scene) -> bool:
    drawn = (each.use == "board" and each.path.suffix.lower() != ".txt" for each in scene.named)
    return scene.board.backdrop is not None or any(drawn)


def for_table(scene: Scene) -> Scene:
    """An imported map as a game master shares it. Any other scene stays as it is."""
    if not imported(scene):
        return scene
    mission = replace(scene.mission, fog=True, explore=True)
    return replace(scene, mission=mission, options=replace(scene.options, closed_sheets=True))


def taken_to_table(referee: Referee) -> Referee | None:
    """Free play that began unshared, played again `for_table`; None unless that can and must be."""
    old, new = referee.scene, for_table(referee.scene)
    same = referee.fog and replace(old.mission, fog=True) == new.mission
    same &= old.options == new.options
    if same or not (imported(old) and referee.began_free and referee.free) or referee.rolled:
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
