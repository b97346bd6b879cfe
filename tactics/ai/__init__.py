"""The computer players. Each picks one order from what its side knows, and remembers nothing."""

from collections.abc import Callable

from tactics.ai import baselines, budget, deploying, planner, strengths
from tactics.ai.choice import because
from tactics.engine.skirmish.commands import EndTurn
from tactics.engine.skirmish.view import Turn, View
from tactics.model.figure import Figure
from tactics.referee.referee import Choice

__all__ = ["LEVELS", "decide"]

_PLAYERS: dict[str, Callable[[View, Figure, Turn], Choice]] = {
    "random": baselines.at_random,
    "greedy": baselines.greedy,
    "tactical": planner.planned,
    "medium": strengths.MEDIUM.choose,
    "easy": strengths.EASY.choose,
}
LEVELS = tuple(_PLAYERS)


def decide(level: str, view: View) -> Choice:
    """A legal order for the side to act, whose view this is."""
    if view.deploying:
        return deploying.deploy(level, view)
    figure, turn = view.active, view.turn
    if figure is None or turn is None or budget.used_up(view.scene, figure, turn):
        return EndTurn(), None if level in ("random", "greedy") else because("done")
    return _PLAYERS[level](view, figure, turn)
