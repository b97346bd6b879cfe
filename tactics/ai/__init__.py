"""The computer players. Each picks one order from what its side knows, and remembers nothing."""

from tactics.ai import baselines, deploying, planner
from tactics.ai.choice import because
from tactics.engine.skirmish.commands import EndTurn
from tactics.engine.skirmish.view import View
from tactics.referee.referee import Choice

__all__ = ["LEVELS", "decide"]

_PLAYERS = {
    "random": baselines.at_random,
    "greedy": baselines.greedy,
    "tactical": planner.planned,
}
LEVELS = tuple(_PLAYERS)


def decide(level: str, view: View) -> Choice:
    """A legal order for the side to act, whose view this is."""
    if view.deploying:
        return deploying.deploy(level, view)
    figure, turn = view.active, view.turn
    if figure is None or turn is None or not (turn.halves or turn.stride):
        return EndTurn(), because("done") if level == "tactical" else None
    return _PLAYERS[level](view, figure, turn)
