"""An attack while it happens: tracers, grenades, damage numbers and the dice."""

import math
import random
from collections.abc import Iterator
from dataclasses import replace

from tactics.engine.events import Attacked, Outcome, Thrown
from tactics.engine.skirmish.report import AttackedFromHiding
from tactics.i18n import _, pgettext
from tactics.model.dice import Rolled
from tactics.model.figure import Figure
from tactics.model.geometry import Point, between, centre
from tactics.model.scene import Scene
from tactics.model.weapon import GrenadeEffect, WeaponKind
from tactics.picture import evidence, grenades, palette
from tactics.picture.shapes import Colour, Fill, Ring, Shape, Squares, Tag
from tactics.picture.view import Composer, Picture
from tactics.rules.verdict import Blow, BurstVerdict, Verdict
from tactics.sight.share import across
from tactics.sight.smoke import reached
from tactics.words import log

_TRACER = (255, 244, 170)
_FLIGHT = 0.35
_THROW = 0.6
_SPREAD = 0.6
_NUMBERS = 1.9
_DICE = 2.8
_TRAY = 10  # dice
_SHAPES = (4, 6, 8, 10, 12, 20)


def _place(outcome: Outcome) -> Point:
    target = outcome.defender.target
    return target.body.middle if isinstance(target, Figure) else target.middle


class Volley:
    """One attack or throw, `age` seconds after it was made."""

    def __init__(self, event: Attacked | AttackedFromHiding | Thrown, before: Scene) -> None:
        self.event, self.age, self._before = event, 0.0, before
        self._start, self._ends, self._flight = (0.0, 0.0), list[Point](), _FLIGHT
        if isinstance(event, Thrown):
            thrower = before.by_mark.get(event.mark or "")
            self._flight = _THROW
            # From an unseen hand it drops straight down, and gives no direction away.
            self._start = centre(thrower.body.nearest(event.at) if thrower else event.at)
            self._reached = reached(before.board, event.at, event.grenade.radius_m)
        if not isinstance(event, Attacked):
            return  # the shooter is unseen, and no tracer may show it
        self._start = centre(event.attack.origin)
        for outcome in event.outcomes:
            end = event.attack.line.end if isinstance(event.attack, Verdict) else _place(outcome)
            wide = not outcome.hit and end != self._start
            self._ends.append(
                between(self._start, across(self._start, end, 0.55), 1.1) if wide else end
            )
        if isinstance(event.attack, Verdict) and event.attack.blind and not event.outcomes:
            self._ends.append(event.attack.line.end)
        if isinstance(event.attack, BurstVerdict):
            rows, columns = event.attack.squares.nonzero()
            # Looks only: the dice that decide anything are passed to the engine.
            for n in random.Random(0).sample(range(len(rows)), min(14, len(rows))):
                self._ends.append(centre((int(columns[n]), int(rows[n]))))

    @property
    def landed(self) -> bool:
        return self.age >= self._flight

    @property
    def sounds(self) -> tuple[str | None, str | None]:
        """As it starts, and as it lands."""
        event = self.event
        if isinstance(event, Thrown):
            return "throw", event.grenade.effect
        landing = (
            ("hit" if any(o.hit for o in event.outcomes) else "miss") if event.outcomes else None
        )
        if not isinstance(event, Attacked):
            return None, landing
        loud = event.attack.weapon.kind == WeaponKind.FIREARM and not isinstance(event.attack, Blow)
        return "burst" if isinstance(
            event.attack, BurstVerdict
        ) else "shot" if loud else "bow", landing

    @property
    def looking(self) -> dict[str, Point]:
        event = self.event
        if isinstance(event, Thrown) and event.mark:
            return {event.mark: centre(event.at)}
        if not (isinstance(event, Attacked) and self._ends):
            return {}
        return {event.attack.shooter.mark: self._ends[0]}

    @property
    def focus(self) -> Point | None:
        """Where to look."""
        places = [*map(_place, self.event.outcomes), *self._ends]
        return centre(self.event.at) if isinstance(self.event, Thrown) else next(iter(places), None)

    @property
    def over(self) -> bool:
        return self.age >= _DICE

    def over_picture(self, picture: Picture, scene: Scene, composer: Composer) -> Picture:
        """While the shot flies and lands, the board drops its evidence and shows the shot."""
        if self.age < self._flight + 0.9:
            shown = scene if self.landed else self._before
            walls = composer.walls(shown) if isinstance(self.event, Thrown) else picture.walls
            picture = replace(picture, walls=walls, rest=composer.pieces(shown, self.looking))
        return picture.plus(self.shapes())

    def _grenade(self, thrown: Thrown) -> Iterator[Shape]:
        effect, end = thrown.grenade.effect or GrenadeEffect.BLAST, centre(thrown.at)
        colour, spread = grenades.COLOURS[effect], (self.age - _THROW) / _SPREAD
        if not self.landed:
            share = self.age / _THROW
            at, height = between(self._start, end, share), math.sin(share * math.pi)
            yield Ring(at, 0.08, palette.INK, 4)
            size, icon = round(13 + 6 * height), grenades.ICONS[effect]
            yield Tag(at, "", palette.INK, colour, (0, -44 * height), size, icon)
        elif spread < 1:
            # In a few steps of opacity, since each look is a tile to be drawn and kept.
            yield Squares(
                self._reached, {1: Fill(palette.faded(colour, 40 * round(6 - 6 * spread)))}
            )
            radius = float(thrown.grenade.radius_m / self._before.board.metres_per_square)
            for lag in (1, 0.6):
                yield Ring(
                    end,
                    min(radius, 8) * lag * math.sqrt(max(0, spread)),
                    palette.WHITE,
                    5 - 4 * spread,
                )

    def shapes(self) -> Iterator[Shape]:
        if isinstance(self.event, Thrown):
            yield from self._grenade(self.event)
        if self.age < 0.12 and isinstance(self.event, Attacked):
            yield Ring(self._start, 0.3 + self.age * 3, _TRACER, 4)
        for n, end in enumerate(self._ends):
            head = (self.age - n % 7 * 0.04) / _FLIGHT
            if 0 < head < 1.35:
                ends = [between(self._start, end, max(0, min(1, t))) for t in (head - 0.35, head)]
                yield from evidence.path(ends, _TRACER, 3)
        since = self.age - self._flight
        for outcome in self.event.outcomes if 0 <= since < _NUMBERS else ():
            if outcome.hit and since < 0.3:
                yield Ring(_place(outcome), 0.2 + since * 2, palette.BLOCKED, 4)
            plate = palette.BLOCKED if outcome.damage else palette.COOL
            text, plate = log.harm(outcome), plate if outcome.hit else palette.MUTED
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


def die_icon(sides: int) -> str:
    return f"d{sides if sides in _SHAPES else 10 if sides == 100 else 20}"
