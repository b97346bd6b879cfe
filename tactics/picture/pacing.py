"""How long each thing that a side witnesses is on show, and what is heard of it."""

from tactics.engine.events import Attacked, Thrown
from tactics.engine.skirmish import commands, events
from tactics.engine.skirmish.report import AttackedFromHiding, AttackedSomething, DoorSwung, Report

STEP = 0.11  # seconds


def seconds(report: Report) -> float:
    """What was not witnessed takes no time, or the wait itself would tell."""
    match report.event:
        case Attacked() | AttackedFromHiding() | Thrown():
            return 1.5
        case events.Stepped():
            return STEP + 0.4 if report.spotted else STEP
        case events.Acted() | events.Reacted() | events.Escaped() | AttackedSomething():
            return 0.4
        case events.TurnBegan():
            return 0.15
    return 0.4 if report.spotted or report.flashes else 0


def reading(results: int) -> int:
    """The seconds that a room needs to read what an attack did to so many figures."""
    return 3 + max(1, results)


def sound(report: Report) -> str | None:
    if report.spotted and report.before.fog:
        return "spotted"
    if report.flashes:
        return "shot"
    match report.event:
        case events.Stepped():
            return "step"
        case events.Acted(deed=commands.UseDoor()) | DoorSwung():
            return "door"
        case events.Ended():
            return "end"
    return None
