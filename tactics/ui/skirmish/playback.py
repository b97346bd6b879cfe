"""Showing a fight's events one after another, as one side witnessed them."""

from dataclasses import replace

from tactics import settings
from tactics.engine.events import Attacked, Thrown
from tactics.engine.skirmish import commands, events
from tactics.engine.skirmish.report import AttackedFromHiding, AttackedSomething, DoorSwung, Report
from tactics.engine.skirmish.view import View
from tactics.model.geometry import Point, Square, between
from tactics.picture.shapes import Shape, Token
from tactics.picture.tokens import heading
from tactics.picture.view import Picture
from tactics.rules.verdict import BurstVerdict, Verdict
from tactics.ui.board.effects import Volley, hear
from tactics.words import captions, fights

SPEEDS = (0.5, 1, 2, 4)
_STEP = 0.11  # seconds


def _seconds(report: Report) -> float:
    """What was not witnessed takes no time, or the wait itself would tell."""
    match report.event:
        case Attacked() | AttackedFromHiding() | Thrown():
            return 1.5
        case events.Stepped():
            return _STEP + 0.4 * bool(report.spotted)
        case events.Acted() | events.Reacted() | events.Escaped() | AttackedSomething():
            return 0.4
        case events.TurnBegan():
            return 0.15
    return 0.4 * bool(report.spotted or report.flashes)


def _sound(report: Report) -> str | None:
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


def _caption(report: Report) -> list[str]:
    """The verdict as a heading, and then what came of it."""
    event, scene = report.event, report.before.scene
    opening, *results = [note.text for note in fights.notes(report)] or [""]
    if isinstance(event, Attacked) and isinstance(event.attack, Verdict):
        title, *_about, terms = captions.of_shot(scene, event.attack)
        return [title, terms, *(results or [opening])]
    if isinstance(event, Attacked) and isinstance(event.attack, BurstVerdict):
        return [captions.of_burst(scene, event.attack)[0], *(results or [opening])]
    return [opening, *results]


class Playback:
    def __init__(self) -> None:
        self.frame = 0
        self.volley: Volley | None = None
        self.reports: list[Report] = []
        self._age = 0.0
        self._attack: Report | None = None  # the latest, while its result is on show
        self._pointed: Square | None = None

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
        if reports:
            self._attack = None
        self._next()

    def stop(self) -> None:
        self.reports, self.volley, self._attack = [], None, None

    def caption(self, pointed: Square | None) -> list[str]:
        """An attack's result stays up until the next order, or until the pointer moves on."""
        if self.report:
            self._pointed = pointed
        elif pointed != self._pointed:
            self._attack = None
        if self._attack is None:
            return []
        lines = _caption(self._attack)
        return lines[:1] if self.volley and not self.volley.landed else lines

    def _next(self) -> None:
        self._age = 0
        for self.frame in range(self.frame + 1, len(self.reports)):  # noqa: B020
            report = self.reports[self.frame]
            hear(_sound(report))
            if isinstance(report.event, Attacked | AttackedFromHiding | Thrown):
                self.volley, self._attack = Volley(report.event, report.before.scene), report
            if _seconds(report):
                return
        self.reports = []

    def advance(self, seconds: float) -> None:
        seconds *= settings.current().speed
        if volley := self.volley:
            volley.advance(seconds)
            self.volley = None if volley.over else volley
        self._age += seconds
        if self.report and self._age >= _seconds(self.report):
            self._next()

    def animated(self, picture: Picture) -> Picture:
        report = self.report
        if report and isinstance(step := report.event, events.Stepped):
            start, end = (
                v.scene.by_mark[step.mark].body.middle for v in (report.before, report.after)
            )
            at = between(start, end, min(1, self._age / _STEP))
            picture = _moved(picture, end, at, between(start, end, 2))
        if report and self.volley and self.volley.event is report.event and self.view:
            for mark, aim in self.volley.looking.items():
                if figure := self.view.scene.by_mark.get(mark):
                    picture = _moved(picture, figure.body.middle, figure.body.middle, aim)
        return picture.plus(self.volley.shapes()) if self.volley else picture


def _moved(picture: Picture, old: Point, new: Point, looking_at: Point) -> Picture:
    def moved(shape: Shape) -> Shape:
        if isinstance(shape, Token) and shape.at == old and shape.health is not None:
            return replace(shape, at=new, facing=heading(new, looking_at))
        return shape

    return replace(picture, rest=tuple(map(moved, picture.rest)))
