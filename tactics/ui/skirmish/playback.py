"""Showing a fight's events one after another, as one side witnessed them."""

from dataclasses import replace

from tactics import settings
from tactics.engine.events import Attacked
from tactics.engine.skirmish import commands, events
from tactics.engine.skirmish.report import AttackedFromHiding, AttackedSomething, DoorSwung, Report
from tactics.engine.skirmish.view import View
from tactics.model.geometry import between, centre
from tactics.model.weapon import WeaponKind
from tactics.picture.shapes import Shape, Token
from tactics.picture.tokens import token
from tactics.picture.view import Picture
from tactics.rules.verdict import Blow, BurstVerdict
from tactics.ui.board.effects import Volley
from tactics.ui.toolkit import sounds

SPEEDS = (0.5, 1, 2, 4)
_STEP = 0.11  # seconds


def _seconds(report: Report) -> float:
    """What was not witnessed takes no time, or the wait itself would tell."""
    match report.event:
        case Attacked() | AttackedFromHiding():
            return 1.5
        case events.Stepped():
            return _STEP + 0.4 * bool(report.spotted)
        case events.Acted() | events.Reacted() | events.Escaped() | AttackedSomething():
            return 0.4
        case events.TurnBegan():
            return 0.15
    return 0.4 * bool(report.spotted)


def _sound(report: Report) -> str | None:
    if report.spotted and report.before.fog:
        return "spotted"
    match report.event:
        case Attacked(attack):
            if isinstance(attack, BurstVerdict):
                return "burst"
            return (
                "shot"
                if attack.weapon.kind == WeaponKind.FIREARM and not isinstance(attack, Blow)
                else "bow"
            )
        case events.Stepped():
            return "step"
        case events.Acted(deed=commands.UseDoor()) | DoorSwung():
            return "door"
        case events.Ended():
            return "end"
    return None


class Playback:
    def __init__(self) -> None:
        self.frame = 0
        self.volley: Volley | None = None
        self.reports: list[Report] = []
        self._age = 0.0

    @property
    def report(self) -> Report | None:
        return self.reports[self.frame] if self.reports else None

    @property
    def view(self) -> View | None:
        """The state to draw while something is being shown."""
        if (report := self.report) is None:
            return None
        flying = self.volley and self.volley.event is report.event and not self.volley.landed
        return report.before if flying else report.after

    def start(self, reports: list[Report]) -> None:
        self.reports, self.frame = reports, -1
        self._next()

    def stop(self) -> None:
        self.reports, self.volley = [], None

    def _hear(self, name: str | None) -> None:
        if name and not settings.current().muted:
            sounds.play(name)

    def _next(self) -> None:
        self._age = 0
        for self.frame in range(self.frame + 1, len(self.reports)):  # noqa: B020
            report = self.reports[self.frame]
            self._hear(_sound(report))
            if isinstance(report.event, Attacked | AttackedFromHiding):
                self.volley = Volley(report.event, report.before.scene)
            if _seconds(report):
                return
        self.reports = []

    def advance(self, seconds: float) -> None:
        seconds *= settings.current().speed
        if volley := self.volley:
            flying = not volley.landed
            volley.age += seconds
            if flying and volley.landed and volley.event.outcomes:
                self._hear("hit" if any(o.hit for o in volley.event.outcomes) else "miss")
            self.volley = None if volley.over else volley
        self._age += seconds
        if self.report and self._age >= _seconds(self.report):
            self._next()

    def animated(self, picture: Picture) -> Picture:
        report = self.report
        if report and isinstance(step := report.event, events.Stepped):
            start, end = centre(report.before.scene.by_mark[step.mark].at), centre(step.to)
            mover = token(
                report.after.scene, report.after.scene.by_mark[step.mark], between(start, end, 2)
            )
            mover = replace(mover, at=between(start, end, min(1, self._age / _STEP)))
            picture = _with_token(picture, end, mover)
        if report and self.volley and isinstance(report.event, Attacked) and self.view:
            for mark, aim in self.volley.looking.items():
                if figure := self.view.scene.by_mark.get(mark):
                    picture = _with_token(
                        picture, centre(figure.at), token(self.view.scene, figure, aim)
                    )
        return picture.plus(self.volley.shapes()) if self.volley else picture


def _with_token(picture: Picture, at: tuple[float, float], new: Token) -> Picture:
    def swapped(shape: Shape) -> Shape:
        return (
            new if isinstance(shape, Token) and shape.at == at and shape.mark == new.mark else shape
        )

    return replace(picture, rest=tuple(map(swapped, picture.rest)))
