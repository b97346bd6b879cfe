"""The lab's heat maps and findings."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias, TypeVar

import pygame

from tactics.engine.skirmish.setup import fightable
from tactics.lab import pictures, uneven
from tactics.lab.findings import Finding
from tactics.lab.heat import (
    DOORS,
    MEASURES,
    SAMPLE,
    Heat,
    HeatQuery,
    has_doors,
    heat,
    usual_sample,
    with_doors,
)
from tactics.lab.report import Appraisal, fairness, survey, usual_games, verdict, with_trial
from tactics.lab.trial import GAMES, Trial, settle
from tactics.model.geometry import Point
from tactics.model.scene import Scene
from tactics.picture import palette
from tactics.picture.fights import zones
from tactics.picture.heat import banded
from tactics.picture.shapes import Colour, Fill, Layer, Tag
from tactics.picture.view import Picture
from tactics.sight.directions import Array
from tactics.system.errors import TacticsError
from tactics.system.i18n import N_, _, language, speaking
from tactics.system.jobs import Job, Progress
from tactics.window.board.screen import BoardScreen
from tactics.window.board.tool import Tool
from tactics.window.toolkit.actions import Action, cycling, one_of
from tactics.window.toolkit.canvas import Column
from tactics.window.toolkit.dialogs import Message
from tactics.window.toolkit.widgets import Widgets
from tactics.words import names

T = TypeVar("T")

_SLOW = 20  # seconds left, above which a sample is offered
_COLUMNS, _CELL = 3, 58  # of a table; pixels


Jobs: TypeAlias = dict[object, Job[Any]]


class LabTool(Tool):
    """`jobs` hold what is being worked out and what has been. Tools may share them."""

    def __init__(self, screen: BoardScreen, scene: Scene, jobs: Jobs) -> None:
        self.screen, self.scene, self.jobs = screen, scene, jobs
        self._banded: tuple[Array, Layer, list[tuple[Fill, str]]] | None = None

    def sides_to_play(self) -> tuple[str, ...]:
        """None, and a message why, if the scene cannot be fought."""
        try:
            return fightable(self.scene).sides
        except TacticsError as error:
            shell, cause = self.screen.shell, names.capital(str(error))
            shell.ask(Message(shell, _("This scene cannot be fought"), cause))
        return ()

    def job_for(self, work: Callable[..., T], *question: object) -> Job[T]:
        """It starts when it is first asked for, and anew in another language."""
        tongue = language()

        def worded(progress: Progress) -> T:
            with speaking(tongue):
                return work(self.scene, *question, progress)

        if (key := (tongue, *question)) not in self.jobs:
            self.cancel()
            self.jobs[key] = Job(worded)
        return self.jobs[key]

    @property
    def busy(self) -> bool:
        return any(job.running for job in self.jobs.values())

    def cancel(self) -> None:
        for question in [question for question, job in self.jobs.items() if job.running]:
            self.jobs.pop(question).cancel()

    def bands(self, values: Array) -> tuple[Layer, list[tuple[Fill, str]]]:
        if self._banded is None or self._banded[0] is not values:
            self._banded = values, *banded(values)
        return self._banded[1:]

    @property
    def legend(self) -> list[tuple[Fill, str]]:
        return self._banded[2] if self._banded else []

    def reading(self, ui: Widgets, column: Column, values: Array) -> None:
        if square := self.screen.view.square:
            text = _("Under the pointer: {value}").format(
                value=names.decimal(values[square[1], square[0]])
            )
            ui.text(text, column.take(28).midleft, 14, palette.ACCENT, bold=True)


def progress_bar(ui: Widgets, column: Column, share: float, text: str) -> None:
    ui.bar(column.take(8, 4), share, palette.ACCENT)
    ui.paragraph(text, column, 13, palette.MUTED)


def sampling(job: Job[Any], sample: int | None, choose: Callable[[int | None], None]) -> Action:
    sampled = sample is not None
    label = _("Work it out exactly") if sampled else _("Estimate from a sample")
    offered = sampled or (job.running and job.seconds_left > _SLOW)
    return Action(
        "sample", label, partial(choose, None if sampled else SAMPLE), "a", enabled=offered
    )


def draw_table(ui: Widgets, column: Column, rows: list[list[str]]) -> None:
    """The first row holds the headings. More columns than fit go into further tables."""
    for first in range(1, len(rows[0]) if rows else 0, _COLUMNS):
        for n, (label, *cells) in enumerate([r[0], *r[first : first + _COLUMNS]] for r in rows):
            room = column.take(0).width - _CELL * len(cells)
            row = column.take(18 * max(1, len(ui.wrap(label, room, 13))), 6)
            ui.paragraph(label, Column(pygame.Rect(row.topleft, (room, 0))), 13, palette.MUTED)
            for place, cell in enumerate(cells, 1):
                at = (row.x + room + place * _CELL - 4, row.centery)
                ui.text(cell, at, 13, bold=not n, anchor="midright", width=_CELL - 6)
        column.y += 8


class HeatMaps(LabTool):
    id, label, icon, key = "heat", N_("Heat"), "heat", "1"

    def __init__(self, screen: BoardScreen, scene: Scene) -> None:
        super().__init__(screen, scene, {})
        side = next(iter(scene.sides), None)
        self.question = HeatQuery("exposure", side=side, sample=usual_sample(scene))
        self._shown = {state: with_doors(screen.scene, state) for state in DOORS}

    @property
    def job(self) -> Job[Heat]:
        return self.job_for(heat, self.question)

    def _ask(self, key: str, value: object) -> None:
        self.cancel()
        self.question = replace(self.question, **{key: value})  # type: ignore[arg-type]

    def _rows(self) -> dict[str, list[Action]]:
        question, doors = self.question, has_doors(self.scene.board)
        measures = {key: _(MEASURES[key][0]) for key in MEASURES if doors or key != "doors"}
        rows = {
            "measure": one_of("measure", measures, question.measure, partial(self._ask, "measure"))
        }
        if question.measure == "threat" and self.scene.sides:
            sides: dict[str | None, str] = {
                side: names.side_name(side) for side in self.scene.sides[:6]
            }
            rows["side"] = one_of("side", sides, question.side, partial(self._ask, "side"))
        if doors and question.measure != "doors":
            states = {key: _(name) for key, name in DOORS.items()}
            rows["doors"] = one_of("doors", states, question.doors, partial(self._ask, "doors"))
        return rows

    def _sampling(self) -> Action:
        return sampling(self.job, self.question.sample, partial(self._ask, "sample"))

    def actions(self) -> list[Action]:
        keys = {
            "measure": (_("Next heat map"), "n"),
            "side": (_("Next side"), "s"),
            "doors": (_("Doors open or closed"), "d"),
        }
        return [
            *(cycling(name, *keys[name], row) for name, row in self._rows().items()),
            self._sampling(),
        ]

    def hint(self) -> str:
        return _("The numbers mark the highest places.")

    def caption(self) -> list[str]:
        found = self.job.result
        return [found.title, found.meaning] if found else []

    def picture(self) -> Picture:
        scene, found = self._shown[self.question.doors], self.job.result
        picture = self.screen.composer.compose(
            scene, shading=self.bands(found.values)[0] if found else ()
        )
        return picture.plus(pictures.heat_marks(scene, found) if found else ())

    def panel(self, ui: Widgets, rect: pygame.Rect) -> None:
        rows, job = self._rows(), self.job
        with ui.scrolling("heat", rect) as column:
            ui.heading(_("Heat map") + " (N)", column)
            ui.grid(rows["measure"], column, 2)
            for name, heading in (("side", _("Side") + " (S)"), ("doors", _("Doors") + " (D)")):
                if name in rows:
                    ui.heading(heading, column)
                    ui.choices(rows[name], column.take(30, 5))
            column.y += 10
            if found := job.result:
                ui.paragraph(found.title, column, 16)
                ui.paragraph(found.meaning, column, 13, palette.MUTED, 10)
                self.reading(ui, column, found.values)
            else:
                text = _("About {seconds} s left").format(seconds=round(job.seconds_left))
                progress_bar(ui, column, job.share, text)
            if (offer := self._sampling()).enabled:
                ui.button(offer, column.take(32), face="keyed")


class ShortBatch:
    """The games behind the findings. They begin by themselves, unless the fight is large."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.wanted, self.problem = scene, bool(usual_games(scene)), ""
        self.job: Job[Trial | None] | None = None
        self._longer: Trial | None = None

    def _play(self, progress: Progress) -> Trial | None:
        try:
            return settle(self.scene, progress, in_process=False)
        except TacticsError as error:
            self.problem = str(error)
            return None

    def begin(self) -> None:
        self.wanted, self.problem, self.job = False, "", Job(self._play)

    def stop(self) -> None:
        if self.job and self.job.running:
            self.job.cancel()
            self.job = None

    def give_way(self, played: Trial) -> None:
        """To the games that advice played on the same scene, so that the lab has one tally."""
        self.stop()
        self.wanted, self._longer = False, played

    @property
    def running(self) -> bool:
        return bool(self.job and self.job.running)

    @property
    def result(self) -> Trial | None:
        return self._longer or (self.job.result if self.job else None)


class SurveyTool(LabTool):
    def __init__(self, screen: BoardScreen, scene: Scene, jobs: Jobs, games: ShortBatch) -> None:
        super().__init__(screen, scene, jobs)
        self.games = games

    @property
    def found(self) -> Appraisal | None:
        if not (surveyed := self.job_for(survey).result):
            return None
        if self.games.wanted and surveyed.playable:
            self.games.begin()
        return with_trial(surveyed, self.games.result)

    @property
    def busy(self) -> bool:
        return super().busy or self.games.running

    def cancel(self) -> None:
        super().cancel()
        self.games.stop()

    def _playing(self) -> Action:
        if self.games.running:
            return Action("games", _("Stop"), self.games.stop, "r", "close")
        possible = bool(self.found and self.found.playable and not self.games.result)
        return Action("games", _("Play a few games"), self.games.begin, "r", "play", possible)

    def actions(self) -> list[Action]:
        return [self._playing()]

    def draw_games(self, ui: Widgets, column: Column) -> None:
        if not (found := self.found):
            return
        if (job := self.games.job) and job.running:
            text = _("Playing game {number} of at most {games}…")
            number = round(job.share * GAMES) + 1
            progress_bar(ui, column, job.share, text.format(number=number, games=GAMES))
        else:
            found = replace(found, unplayable=found.unplayable or self.games.problem)
            ui.paragraph(fairness(found), column, 13, gap=6)
        if (action := self._playing()).enabled:
            ui.button(action, column.take(32, 10), face="keyed")

    def not_examined(self, ui: Widgets, column: Column) -> None:
        if self.found:
            column.y += 8
            ui.heading(_("Not examined"), column)
            for line in self.found.not_examined:
                ui.paragraph(line, column, 13, palette.MUTED, 5)


class Sides(SurveyTool):
    id, label, icon, key = "sides", N_("Sides"), "compare", "3"

    def hint(self) -> str:
        return _("The sides next to each other, before anybody moves.")

    def picture(self) -> Picture:
        scene, sides = self.screen.scene, self.found.sides if self.found else []
        beneath = [*zones(scene, deploying=True, unused=True), *pictures.side_marks(scene, sides)]
        return self.screen.composer.compose(scene, beneath=beneath)

    def panel(self, ui: Widgets, rect: pygame.Rect) -> None:
        top = Column(rect)
        ui.paragraph(_("The sides") if self.found else _("Looking…"), top, 16, gap=6)
        with ui.scrolling("sides", top.take(rect.bottom - top.y)) as column:
            self.draw_games(ui, column)
            if sides := self.found.sides if self.found else []:
                draw_table(ui, column, uneven.table(sides))
                for line in uneven.entrances(sides):
                    ui.paragraph(line, column, 13, gap=5)
                ui.paragraph(_(uneven.WAYS_SHOWN), column, 13, palette.MUTED)
            self.not_examined(ui, column)


def _ink(finding: Finding) -> Colour:
    return palette.BLOCKED if finding.serious else palette.COOL


class Findings(SurveyTool):
    id, label, icon, key = "findings", N_("Findings"), "warning", "2"
    marked = 0
    mend: Action  # leads to the advice

    @property
    def listed(self) -> list[Finding]:
        return self.found.findings if self.found else []

    def _show(self, number: int) -> None:
        self.marked = number % len(self.listed)
        self.screen.view.focus(self.listed[self.marked].at)

    def actions(self) -> list[Action]:
        some = bool(self.listed)
        on, back = (partial(self._show, self.marked + step) for step in (1, -1))
        return [
            Action("next", _("Next finding"), on, "n", "next", some),
            Action("previous", _("Previous finding"), back, "shift+n", "previous", some),
            *super().actions(),
        ]

    def hint(self) -> str:
        return _("Click a finding, in the list or on the board, to show it.")

    def click(self, point: Point) -> None:
        if self.listed:
            self.marked = min(
                range(len(self.listed)), key=lambda n: math.dist(self.listed[n].at, point)
            )

    def picture(self) -> Picture:
        scene = self.screen.scene
        picture = self.screen.composer.compose(
            scene, beneath=zones(scene, deploying=True, unused=True)
        )
        for finding in self.listed[self.marked : self.marked + 1]:
            picture = picture.plus(pictures.finding_marks(self.scene, finding))
        return picture.plus(
            Tag(finding.at, str(n), palette.INK, _ink(finding), (-16, 16), 11)
            for n, finding in enumerate(self.listed, 1)
        )

    def panel(self, ui: Widgets, rect: pygame.Rect) -> None:
        top = Column(rect)
        ui.paragraph(verdict(self.found) if self.found else _("Looking…"), top, 16, gap=10)
        with ui.scrolling("findings", top.take(rect.bottom - top.y)) as column:
            self.draw_games(ui, column)
            if self.found and self.found.may_be_uneven:
                ui.button(self.mend, column.take(32, 10), "primary")
            for n, finding in enumerate(self.listed):
                row = column.take(18 * len(ui.wrap(finding.message, rect.width - 46, 13)) + 14, 5)
                show = Action(f"finding:{n}", "", partial(self._show, n), on=n == self.marked)
                ui.button(show, row, face="none")
                at = row.x + 18, row.y + 16
                ui.text(str(n + 1), at, 13, _ink(finding), bold=True, anchor="center")
                ui.paragraph(finding.message, Column(row.inflate(-46, 0).move(13, 7)), 13)
            self.not_examined(ui, column)
