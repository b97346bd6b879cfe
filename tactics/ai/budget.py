"""What a turn is good for. The game prices every order, so no budget is known here."""

from typing import NamedTuple

from tactics.engine.skirmish import movement
from tactics.games import game_of
from tactics.games.turns import Act, Turn
from tactics.model.figure import Figure
from tactics.model.scene import Scene
from tactics.model.weapon import Weapon


class PricedWalk(NamedTuple):
    length: float  # in squares
    left: Turn


def whole(scene: Scene, figure: Figure) -> Turn:
    return game_of(scene).turns.begin(scene, figure)


def after(
    scene: Scene, figure: Figure, turn: Turn, act: Act, weapon: Weapon | None = None
) -> Turn | None:
    """None if the game has no such order, or the turn cannot pay for it."""
    cost = game_of(scene).turns.cost(scene, figure, turn, act, weapon)
    return None if cost.refusal else cost.left


def affords(scene: Scene, figure: Figure, turn: Turn, act: Act) -> bool:
    return after(scene, figure, turn, act) is not None


def used_up(scene: Scene, figure: Figure, turn: Turn) -> bool:
    """Leaving cover may be free, but is of no use with nothing to follow it."""
    if turn.actions or turn.stride:
        return False
    acts = game_of(scene).turns.costs.keys() - {Act.LEAVE_COVER}
    return not any(affords(scene, figure, turn, act) for act in acts)


def furthest(scene: Scene, figure: Figure, turn: Turn, *, zigzag: bool = False) -> float:
    rules = game_of(scene).turns
    return 0 if movement.pinned(figure) else rules.furthest(scene, figure, turn, zigzag=zigzag)


def dashing(scene: Scene, figure: Figure, turn: Turn) -> float:
    """`furthest`, with a dash if the game has one."""
    return furthest(scene, figure, after(scene, figure, turn, Act.DASH) or turn)


def walks(scene: Scene, figure: Figure, turn: Turn) -> list[PricedWalk]:
    """Staying put, and then the longest walk for each price."""
    rules, found = game_of(scene).turns, [PricedWalk(0, turn)]
    for actions in () if movement.pinned(figure) else range(turn.actions + 1):
        if (length := rules.furthest(scene, figure, turn, actions)) >= found[-1].length + 1:
            found.append(PricedWalk(length, rules.move(scene, figure, turn, length).left))
    return found


def armed_reach(scene: Scene, figure: Figure, turn: Turn) -> float:
    """How far it can walk without giving up its last attack."""
    return max(
        walk.length
        for walk in walks(scene, figure, turn)
        if walk.left.actions == turn.actions or affords(scene, figure, walk.left, Act.ATTACK)
    )
