"""What a shot looks like while it happens: tracers, damage numbers and the dice."""

import random
from collections.abc import Iterator
from dataclasses import replace

import pygame

from tactics.engine.events import Attacked, Outcome
from tactics.engine.skirmish.report import AttackedFromHiding
from tactics.i18n import _, pgettext
from tactics.model.dice import Rolled
from tactics.model.figure import Figure
from tactics.model.geometry import Point, between, centre
from tactics.model.scene import Scene
from tactics.picture import evidence, palette
from tactics.picture.ground import lamps
from tactics.picture.shapes import Colour, Ring, Shape, Tag
from tactics.picture.tokens import tokens
from tactics.picture.view import Picture
from tactics.rules.verdict import BurstVerdict, Verdict
from tactics.sight.share import across
from tactics.ui.toolkit.canvas import Canvas
from tactics.words import names

_TRACER = (255, 244, 170)
_FLIGHT = 0.35
_NUMBERS = 1.9
_DICE = 2.8
_TRAY = 10  # dice
_SHAPES = (4, 6, 8, 10, 12, 20)


def _place(outcome: Outcome) -> Point:
    target = outcome.defender.target
    return centre(target.at) if isinstance(target, Figure) else target.middle


class Volley:
    """One attack, `age` seconds after it was made."""

    def __init__(self, event: Attacked | AttackedFromHiding, before: Scene) -> None:
        self.event, self.age, self._before = event, 0.0, before
        self._start, self._ends = (0.0, 0.0), list[Point]()
        if not isinstance(event, Attacked):
            return  # the shooter is unseen, and no tracer may show it
        self._start = centre(event.attack.shooter.at)
        self._ends = [
            _place(o) if o.hit else between(self._start, across(self._start, _place(o), 0.55), 1.1)
            for o in event.outcomes
        ]
        if isinstance(event.attack, Verdict) and event.attack.blind and not event.outcomes:
            self._ends.append(event.attack.line.end)
        if isinstance(event.attack, BurstVerdict):
            rows, columns = event.attack.squares.nonzero()
            # Looks only: the dice that decide anything are passed to the engine.
            for n in random.Random(0).sample(range(len(rows)), min(14, len(rows))):
                self._ends.append(centre((int(columns[n]), int(rows[n]))))

    @property
    def landed(self) -> bool:
        return self.age >= _FLIGHT

    @property
    def looking(self) -> dict[str, Point]:
        event = self.event
        if not (isinstance(event, Attacked) and self._ends):
            return {}
        return {event.attack.shooter.mark: self._ends[0]}

    @property
    def over(self) -> bool:
        return self.age >= _DICE

    def over_picture(self, picture: Picture, scene: Scene) -> Picture:
        """While the shot flies and lands, the board drops its evidence and shows the shot."""
        if self.age < _FLIGHT + 0.9:
            shown = scene if self.landed else self._before
            picture = replace(picture, rest=(*lamps(shown.board), *tokens(shown, self.looking)))
        return picture.plus(self.shapes())

    def shapes(self) -> Iterator[Shape]:
        if self.age < 0.12 and isinstance(self.event, Attacked):
            yield Ring(self._start, 0.3 + self.age * 3, _TRACER, 4)
        for n, end in enumerate(self._ends):
            head = (self.age - n % 7 * 0.04) / _FLIGHT
            if 0 < head < 1.35:
                ends = [between(self._start, end, max(0, min(1, t))) for t in (head - 0.35, head)]
                yield from evidence.path(ends, _TRACER, 3)
        since = self.age - _FLIGHT
        for outcome in self.event.outcomes if 0 <= since < _NUMBERS else ():
            if outcome.hit and since < 0.3:
                yield Ring(_place(outcome), 0.2 + since * 2, palette.BLOCKED, 4)
            text, plate = _("miss"), palette.MUTED
            if outcome.hit:
                text = names.signed(-outcome.damage) if outcome.damage else _("no harm")
                plate = palette.BLOCKED if outcome.damage else palette.COOL
            rise = (0, -20 - 26 * min(1, since * 2))
            yield Tag(_place(outcome), text, palette.INK, plate, rise, 19 if outcome.damage else 14)

    @property
    def dice(self) -> list[tuple[int, int, str, Colour]]:
        """Sides, face, label and colour. More dice than the tray holds lie as one sum a roll."""
        event, outcomes = self.event, self.event.outcomes
        rolls: list[tuple[Rolled | None, str, Colour]] = [
            (event.roll if isinstance(event, Attacked) else None, _("attack"), palette.ACCENT),
            *((o.dodge, pgettext("die", "dodge"), palette.COOL) for o in outcomes),
            *((o.damage_roll, _("damage"), palette.TEXT) for o in outcomes),
        ]
        summed = sum(len(rolled.faces) for rolled, _label, _colour in rolls if rolled) > _TRAY
        return [
            (rolled.roll.sides, face, label, colour)
            for rolled, label, colour in rolls
            if rolled
            for face in ([sum(rolled.faces)] if summed else rolled.faces)
        ][:_TRAY]

    def draw_dice(self, canvas: Canvas, board: pygame.Rect) -> None:
        if not (dice := self.dice):
            return
        tray = pygame.Rect(0, 0, 62 * len(dice) + 12, 76)
        tray = tray.move_to(bottomright=board.bottomright).move(-8, -6)
        canvas.plate(tray, palette.faded(palette.INK, 235), 10, palette.EDGE)
        for n, (sides, face, label, colour) in enumerate(dice):
            x, y = tray.x + 37 + 62 * n, tray.y + 30
            shown = face if self.landed else (face + int(self.age * 40) * 7 + n) % sides + 1
            y -= 0 if self.landed else int(self.age * 40 + n) % 3 * 2
            shape = sides if sides in _SHAPES else 10 if sides == 100 else 20
            canvas.icon(f"d{shape}", (x, y), 40 if shape == 6 else 48, colour)
            at = (x, y + (6 if shape == 4 else 1))
            canvas.text(str(shown), at, 16, palette.INK, bold=True, anchor="center")
            canvas.text(label, (x, tray.bottom - 12), 11, palette.MUTED, anchor="center", width=60)
