"""Whether a command may be carried out: one check for the window, the commands and the computer."""

from tactics.engine import commands
from tactics.engine.apply import edited
from tactics.model import limits
from tactics.model.board import Board, Spot, Wall
from tactics.model.scene import Scene
from tactics.rules import game_of
from tactics.rules.reasons import Reason, Refusal
from tactics.rules.verdict import Burst, BurstVerdict, Shot, Verdict
from tactics.sight.index import can_stand


class IllegalOrderError(Exception):
    """The rules say no. That is an answer, not bad input."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(reason.key)
        self.reason = reason


def assess_fire(scene: Scene, fire: commands.Fire) -> Verdict:
    named = fire.target
    target = scene.by_mark[named] if isinstance(named, str) else scene.object_at(named)
    if target is None:
        raise IllegalOrderError(Reason(Refusal.NO_TARGET))
    shot = Shot(scene.by_mark[fire.shooter], target, fire.blind, fire.call)
    return game_of(scene).assess(scene, shot)


def assess_area(scene: Scene, area: commands.AreaFire) -> BurstVerdict:
    shooter = scene.by_mark[area.shooter]
    if area.aim == shooter.at:
        raise IllegalOrderError(Reason(Refusal.OWN_SQUARE, {"shooter": shooter}))
    burst = Burst(shooter, area.aim, area.length_m, area.targets, area.sustained, area.call)
    return game_of(scene).assess_burst(scene, burst)


def _segments(walls: tuple[Wall, ...]) -> int:
    return sum(len(wall.points) - 1 for wall in walls)


def _is_door(board: Board, spot: Spot) -> bool:
    there = spot in board.walls if isinstance(spot, Wall) else board.holds(spot)
    return there and board.terrain_at(spot).is_door


def check_edit(scene: Scene, edit: commands.Edit) -> Reason | None:
    match edit:
        case commands.PutFigure(figure):
            other = scene.by_square.get(figure.at)
            if not can_stand(scene.board, figure.at):
                return Reason(Refusal.CANNOT_STAND)
            if other and other.mark != figure.mark:
                return Reason(Refusal.OCCUPIED, {"figure": other})
            if figure.mark not in scene.by_mark and len(scene.figures) >= limits.FIGURES:
                return Reason(Refusal.OVER_LIMIT, {"limit": limits.FIGURES})
        case commands.RemoveFigure(mark) if mark not in scene.by_mark:
            return Reason(Refusal.NO_FIGURE, {"mark": mark})
        case commands.UseDoor(spot) if not _is_door(scene.board, spot):
            return Reason(Refusal.NO_DOOR)
        case commands.Paint(squares) if not all(map(scene.board.holds, squares)):
            return Reason(Refusal.OFF_THE_MAP)
        case commands.SetLamps(lamps) if len(lamps) > limits.LAMPS:
            return Reason(Refusal.OVER_LIMIT, {"limit": limits.LAMPS})
        case commands.Resize():
            after = edited(scene, edit)
            for figure in after.figures:
                if not after.board.holds(figure.at):
                    return Reason(Refusal.CUT_OFF, {"figure": figure})
            if lost := scene.mission.zones.keys() - after.mission.zones.keys():
                return Reason(Refusal.ZONE_CUT_OFF, {"zone": min(lost)})
        case commands.ChangeWalls(add=new) if (
            _segments((*scene.board.walls, *new)) > limits.SEGMENTS
        ):
            return Reason(Refusal.OVER_LIMIT, {"limit": limits.SEGMENTS})
        case commands.UseDoor() | commands.Paint() | commands.ChangeWalls():
            after = edited(scene, edit)
            for figure in after.figures:
                if not can_stand(after.board, figure.at):
                    return Reason(Refusal.OCCUPIED, {"figure": figure})
    return None
