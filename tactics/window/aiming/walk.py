"""Slow motion: a marker walks a line of fire, and halts at each thing that the line meets."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

import pygame

from tactics.games.reasons import Refusal
from tactics.games.verdict import Verdict
from tactics.model.board import Spot, middle
from tactics.model.geometry import Point, between, centre, square_at
from tactics.model.scene import Scene
from tactics.picture import evidence, palette
from tactics.picture.shapes import Colour, Ring, Shape
from tactics.picture.view import Composer, Picture
from tactics.sight.line import Line
from tactics.sight.smoke import smoke
from tactics.sight.trace import Crossing, Trace, squares_crossed, trace
from tactics.system.i18n import _
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.canvas import Column, split
from tactics.window.toolkit.widgets import Widgets
from tactics.words import names, reasons, shots

_SPEED = 3.0  # squares in a second
_LONGEST = 6.0  # seconds of walking, however long the line
_HALT = 1.6  # seconds


@dataclass(frozen=True)
class Halt:
    share: float  # of the way along the line
    caption: str
    colour: Colour
    spots: tuple[Spot, ...] = ()
    touch: bool = False


def _share(line: Line, point: Point) -> float:
    (x, y), dx, dy = line.start, line.end[0] - line.start[0], line.end[1] - line.start[1]
    return max(0, min(1, ((point[0] - x) * dx + (point[1] - y) * dy) / (dx * dx + dy * dy or 1)))


def _piece(scene: Scene, spot: Spot) -> str:
    return names.piece_name(scene.board.terrain_at(spot), spot, scene.board.look_at(spot))


def _full_cover(scene: Scene, verdict: Verdict) -> Iterator[Halt]:
    found = verdict.line.trace
    for n, touch in enumerate(found.touches[:2]):
        text, colour = _("First touch: still free."), palette.WHITE
        if verdict.glimpse:
            text = _("A corner is touched. In this game only the visible share counts.")
        elif n and touch.at == found.touches[0].at:
            text = _("Second touch, in the same point: a pinch counts twice. Blocked.")
            colour = palette.BLOCKED
        elif n:
            text, colour = _("Second touch: blocked."), palette.BLOCKED
        yield Halt(float(touch.share), text, colour, touch.spots, touch=True)
    if isinstance(stop := found.stop, Crossing):
        text = _("The {thing} stops the line.").format(thing=_piece(scene, stop.spots[0]))
        yield Halt(float(stop.enter), text, palette.BLOCKED, stop.spots)


def _figures(scene: Scene, verdict: Verdict) -> Iterator[Halt]:
    line = verdict.line
    (ax, ay), (bx, by) = line.start, line.end
    for figure in scene.figures:
        if figure in line.figures:
            text = _("{who} stands in the line, and is cover.").format(who=figure.label)
            crossed = tuple(filter(figure.body.holds, squares_crossed(line.origin, line.end)))
            yield Halt(_share(line, centre(crossed[0])), text, palette.PARTIAL, crossed)
        elif not (
            figure.down or any(figure.body.holds(square_at(e)) for e in (line.start, line.end))
        ):
            for x, y in product(*((n, n + figure.squares) for n in figure.at)):
                share = _share(line, (x, y))
                if 0 < share < 1 and (bx - ax) * (y - ay) == (by - ay) * (x - ax):
                    text = _("The line only grazes the square of {who}: no cover, and no touch.")
                    grazed = (figure.body.nearest((x, y)),)
                    yield Halt(share, text.format(who=figure.label), palette.MUTED, grazed)


def _low_cover_and_smoke(scene: Scene, line: Line) -> Iterator[Halt]:
    for shelter in line.shelters:
        text = _("The {thing} shelters the target.").format(thing=_piece(scene, shelter.spot))
        yield Halt(_share(line, shelter.at), text, palette.PARTIAL, (shelter.spot,))
    counted = {s.spot for s in line.shelters} | {c.spots[0] for c in line.trace.crossings}
    for crossing in trace([scene.board.low], line.start, line.end).crossings:
        if counted.isdisjoint(crossing.spots) and middle(spot := crossing.spots[0]) != line.end:
            text = _("The shot passes over the {thing}: no shelter from there.")
            share = float(crossing.enter + crossing.leave) / 2
            yield Halt(share, text.format(thing=_piece(scene, spot)), palette.MUTED, (spot,))
    if line.smoke:
        text = _("The line passes through smoke.")
        yield Halt(_share(line, centre(line.smoke[0])), text, palette.MUTED, line.smoke)
    if line.veiled:
        mask, squares = smoke(scene), (line.origin, *squares_crossed(line.origin, line.end))
        clouded = tuple(at for at in squares if scene.board.holds(at) and mask[at[1], at[0]])
        text = _("A grenade's smoke hides all that is in it or behind it.")
        yield Halt(_share(line, centre(clouded[0])), text, palette.BLOCKED, clouded)


def halts(scene: Scene, verdict: Verdict) -> list[Halt]:
    """All that the line meets before it ends or is stopped, and then the verdict."""
    line, full = verdict.line, list(_full_cover(scene, verdict))
    end = full[-1].share if line.trace.blocked else 1
    lesser = (*_figures(scene, verdict), *_low_cover_and_smoke(scene, line))
    met = sorted([*(h for h in lesser if h.share <= end), *full], key=lambda halt: halt.share)
    if not verdict.glimpse:
        for n, halt in enumerate(met):
            # After a figure or low cover, "still free" would be untrue.
            hampered = any(earlier.colour == palette.PARTIAL for earlier in met[:n])
            if halt.touch and halt.colour == palette.WHITE and hampered:
                met[n] = replace(halt, caption=_("First touch: not blocked."))
    text = f"{shots.headline(verdict)}. {shots.about_cover(scene, verdict)}"
    if verdict.refusal and verdict.refusal.phrase is not Refusal.FULL_COVER:
        text += " " + reasons.sentence(verdict.refusal)
    return [*met, Halt(end, text, evidence.colour_of(verdict))]


class Walk:
    """Its owner lets time pass, and shows its picture, its story and its controls."""

    def __init__(self, scene: Scene, verdict: Verdict) -> None:
        self.scene, self.verdict = scene, verdict
        self.halts = halts(scene, verdict)
        self.reached, self.share, self.paused = 0, 0.0, False
        self._waiting = 0.0
        self._revealed = 0
        length = math.dist(verdict.line.start, verdict.line.end)
        self._pace = max(_SPEED / (length or 1), 1 / _LONGEST)

    @property
    def over(self) -> bool:
        return self.reached == len(self.halts)

    @property
    def touches(self) -> int:
        return sum(halt.touch for halt in self.halts[: self.reached])

    @property
    def marker(self) -> Point:
        return between(self.verdict.line.start, self.verdict.line.end, self.share)

    def go_to(self, reached: int) -> None:
        self.reached = max(0, min(len(self.halts), reached))
        self.share = self.halts[self.reached - 1].share if self.reached else 0
        self._waiting = _HALT if self.reached else 0

    def advance(self, seconds: float) -> bool:
        if self.paused or self.over:
            return False
        if self._waiting > 0:
            self._waiting -= seconds
        else:
            self.share += self._pace * seconds
            if self.share >= self.halts[self.reached].share:
                self.go_to(self.reached + 1)
        return True

    def _step(self, by: int) -> None:
        self.paused = True
        self.go_to(self.reached + by)

    def _play(self) -> None:
        self.paused = not (self.paused or self.over)
        if self.over:
            self.go_to(0)

    def actions(self) -> list[Action]:
        running = not (self.paused or self.over)
        label = _("Pause") if running else _("Once more") if self.over else _("Go on")
        return [
            Action("walk_back", _("A step back"), lambda: self._step(-1), "left", "previous"),
            Action(
                "walk_play",
                label,
                self._play,
                "space",
                "pause" if running else "play",
                told=_("Pause the slow motion, or go on"),
            ),
            Action("walk_on", _("A step on"), lambda: self._step(1), "right", "next"),
        ]

    def _shapes(self) -> Iterator[Shape]:
        line, passed = self.verdict.line, self.halts[: self.reached]
        for halt in passed:
            for spot in halt.spots:
                yield from evidence.highlight(spot, halt.colour)
        if line.start != line.end:
            yield from evidence.path([line.start, line.end], palette.MUTED, 1, dashed=True)
        if self.marker != line.start:
            yield from evidence.path([line.start, self.marker], palette.COOL)
        yield Ring(self.marker, 0.14, palette.INK, 6)
        yield Ring(self.marker, 0.14, palette.COOL, 4)
        yield from evidence.marks(replace(line, trace=Trace(line.trace.touches[: self.touches])))

    def picture(self, composer: Composer) -> Picture:
        """With no field of fire, which would tell the end beforehand."""
        shooter, line = self.verdict.shooter, self.verdict.line
        if not self.over:
            return composer.compose(self.scene, shooter, shading=(), exact=True).plus(
                self._shapes()
            )
        # The walk ended at the second touch, so a third gets no number.
        counted = replace(line.trace, touches=line.trace.touches[: self.touches])
        ended = replace(self.verdict, line=replace(line, trace=counted))
        return composer.compose(self.scene, shooter, ended, shading=(), exact=True)

    def caption(self) -> list[str]:
        """The running count and the latest halt, for where there is no panel."""
        latest = [halt.caption for halt in self.halts[: self.reached]][-1:]
        return [_("Touches: {count}").format(count=self.touches), *latest]

    def story(self, ui: Widgets, rect: pygame.Rect) -> None:
        """The running count, and the captions so far."""
        top = Column(rect)
        row = top.take(32, 8)
        ui.plate(row, palette.BACKDROP, 6)
        ui.text(_("Slow motion"), (row.x + 10, row.centery), 13, palette.MUTED)
        ui.text(self.caption()[0], (row.right - 10, row.centery), 16, bold=True, anchor="midright")
        room = top.take(max(1, rect.bottom - top.y))
        with ui.scrolling("walk", room) as column:
            first = column.y
            column.x, column.width = column.x + 18, column.width - 18
            for n, halt in enumerate(self.halts[: self.reached], 1):
                ui.plate(pygame.Rect(room.x + 2, column.y + 6, 8, 8), halt.colour, 4)
                ink = palette.TEXT if n == self.reached else palette.MUTED
                ui.paragraph(halt.caption, column, 15, ink)
        if self._revealed != self.reached:
            self._revealed = self.reached
            ui.reveal("walk", room, column.y - first - 1, column.y - first)

    def controls(self, ui: Widgets, rect: pygame.Rect) -> None:
        back, play, on = self.actions()
        ends = split(rect, 6)
        ui.button(back, ends[0], face="icon")
        ui.button(play, ends[1].union(ends[-2]), face="keyed")
        ui.button(on, ends[-1], face="icon")
