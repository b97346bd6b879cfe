"""Showing a fight's events one after another, as one side witnessed them."""

from dataclasses import replace

from tactics.engine.events import Attacked, Thrown
from tactics.engine.skirmish import events
from tactics.engine.skirmish.report import AttackedFromHiding, Report
from tactics.engine.skirmish.view import View
from tactics.model.geometry import Point, Square, between
from tactics.picture import pacing
from tactics.picture.shapes import Shape, Token
from tactics.picture.tokens import heading
from tactics.picture.view import Picture
from tactics.system import settings
from tactics.window.board.effects import LiveVolley, hear
from tactics.words import captions

SPEEDS = (0.5, 1, 2, 4)


class Playback:
    def __init__(self) -> None:
        self.frame = 0
        self.volley: LiveVolley | None = None
        self.reports: list[Report] = []
        self.waiting = 0  # the latest entries, which came from seats while this one was on show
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
        return report.before if self.flying else report.after

    @property
    def flying(self) -> bool:
        report, volley = self.report, self.volley
        return bool(report and volley and volley.event is report.event and not volley.landed)

    @property
    def told(self) -> list[Report]:
        """Those whose outcome has shown, which a shot's has not while its dice roll."""
        return self.reports[: self.frame + (not self.flying)]

    def start(self, reports: list[Report]) -> None:
        self.reports, self.frame = reports, -1
        if reports:
            self._attack = None
        self._next()

    def stop(self) -> None:
        self.reports, self.volley, self._attack, self.waiting = [], None, None, 0

    def caption(self, pointed: Square | None) -> list[str]:
        """An attack's result stays up until the next order, or until the pointer moves on."""
        if self.report:
            self._pointed = pointed
        elif pointed != self._pointed:
            self._attack = None
        if self._attack is None:
            return []
        lines = captions.of_report(self._attack)
        return lines[:1] if self.volley and not self.volley.landed else lines

    def _next(self) -> None:
        self._age = 0
        for self.frame in range(self.frame + 1, len(self.reports)):  # noqa: B020
            report = self.reports[self.frame]
            hear(pacing.sound(report))
            if isinstance(report.event, Attacked | AttackedFromHiding | Thrown):
                self.volley, self._attack = LiveVolley(report.event, report.before.scene), report
            if pacing.seconds(report):
                return
        self.reports = []

    def advance(self, seconds: float) -> None:
        seconds *= settings.current().speed
        if volley := self.volley:
            volley.advance(seconds)
            self.volley = None if volley.over else volley
        self._age += seconds
        if self.report and self._age >= pacing.seconds(self.report):
            self._next()

    def animated(self, picture: Picture) -> Picture:
        report = self.report
        if report and isinstance(step := report.event, events.Stepped):
            start, end = (
                v.scene.by_mark[step.mark].body.middle for v in (report.before, report.after)
            )
            at = between(start, end, min(1, self._age / pacing.STEP))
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
