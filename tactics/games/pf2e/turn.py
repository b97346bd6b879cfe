"""The turn of Pathfinder: three actions."""

from collections.abc import Mapping
from typing import ClassVar

from tactics.games.common import carried
from tactics.games.reasons import Reason, Refusal
from tactics.games.turns import Act, Cost, Turn, TurnRules, paid
from tactics.model.copying import replace
from tactics.model.figure import Figure, Stance
from tactics.model.geometry import Body, centre
from tactics.model.heights import ORDINARY_M
from tactics.model.scene import Scene
from tactics.model.terrain import FULL
from tactics.model.weapon import Weapon
from tactics.sight.nearby import walls_near
from tactics.sight.taken import cover_beside


def _beside_cover(scene: Scene, figure: Figure) -> bool:
    """Low or full cover, ground that would hide half a figure, or somebody standing."""
    board, ((x, y), size) = scene.board, figure.body
    around = [at for at in Body((x - 1, y - 1), size + 2).squares if board.holds(at)]
    feet, reach = board.ground_under(figure.body), float(scene.house.board.low_wall_reach)
    thin = (wall for at in figure.body.squares for wall in walls_near(board, centre(at), reach))
    others = (f for f in map(scene.by_square.get, around) if f and f.mark != figure.mark)
    return (
        bool(cover_beside(scene, figure.at))
        or any(FULL[board.terrain_at(at)] for at in around)
        or any(2 * (board.ground_at(at) - feet) >= ORDINARY_M for at in around)
        or any(FULL[board.terrain_at(wall)] for wall in thin)
        or any(not other.down and board.adjacent(figure.body, other.body) for other in others)
    )


class ThreeActions(TurnRules):
    actions = 3
    costs: ClassVar[Mapping[Act, int]] = {
        **dict.fromkeys((Act.ATTACK, Act.THROW, Act.RELOAD, Act.DRAW, Act.DOOR), 1),
        **dict.fromkeys((Act.DROP_PRONE, Act.STAND, Act.TAKE_COVER), 1),
        **dict.fromkeys((Act.AREA, Act.WATCH), 2),
        Act.LEAVE_COVER: 0,
    }
    diagonal = 1.5

    def cost(
        self, scene: Scene, figure: Figure, turn: Turn, act: Act, weapon: Weapon | None = None
    ) -> Cost:
        if act is not Act.RELOAD:
            return super().cost(scene, figure, turn, act, weapon)
        actions = carried(scene, figure).reload
        return Cost(actions, paid(turn, actions, stride=0), self.too_few(turn, actions))

    def rising(self, scene: Scene, figure: Figure) -> tuple[int, float]:
        return self.costs[Act.STAND] if figure.stance is Stance.PRONE else 0, 0

    def no_cover_to_take(self, scene: Scene, figure: Figure) -> Reason | None:
        able = figure.stance is Stance.PRONE or _beside_cover(scene, figure)
        return None if able else Reason(Refusal.NOTHING_TO_HIDE_BEHIND)

    def after_attack(self, figure: Figure, *, counts: bool) -> Figure:
        made = figure.attacks_made + 1 if counts else figure.attacks_made
        return replace(figure, in_cover=False, attacks_made=made)
