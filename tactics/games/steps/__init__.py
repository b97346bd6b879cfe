"""Steps: advantage and disadvantage from size, visible share, distance, movement and sight."""

from collections.abc import Iterator
from fractions import Fraction
from operator import mul

import numpy as np

from tactics.games import common
from tactics.games.game import Game
from tactics.games.reasons import Phrase, Reason, Refusal
from tactics.games.steps.outlook import onlookers, outlook_from, shares_from, too_little, values_of
from tactics.games.steps.turn import StepsTurn
from tactics.games.verdict import (
    Band,
    Defender,
    Glimpse,
    Grade,
    Modifier,
    Shot,
    Standing,
    Verdict,
)
from tactics.model.board import Board, Lamp, Light, Mask, Spot, remembered
from tactics.model.copying import replace
from tactics.model.figure import SHEET, Figure, Movement, Stance, Trait
from tactics.model.geometry import Square
from tactics.model.heights import MILLIMETRES
from tactics.model.house import House
from tactics.model.scene import Scene
from tactics.model.terrain import Terrain
from tactics.model.weapon import Weapon
from tactics.sight import index, relief, taken
from tactics.sight.directions import Array
from tactics.sight.light import light_from, light_levels
from tactics.sight.line import Cover, Line, ends_of, walled_in
from tactics.sight.share import Share, Width, visible_width, width_at_eyes
from tactics.sight.slope import End, Eyeline, heights_matter
from tactics.system.i18n import N_

SIZE = Trait("size", N_("Size class"), int, 0, low=-20, high=20, shows=True, outward=True)
SHIELD = Trait("shield", N_("Shield"), int, 0, shows=True)
DAZZLED = Trait("dazzled", N_("Dazzled"), bool, False, shows=True)

_HALF, _QUARTER = Fraction(1, 2), Fraction(1, 4)
_STANCES = {Stance.STANDING: 0, Stance.CROUCHING: -1, Stance.PRONE: -2}
_OVERRULED = {Cover.NONE: Fraction(1), Cover.PARTIAL: _HALF, Cover.FULL: Fraction(0)}
_NUMERALS = ((50, "L"), (40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I"))

_NAMES = {
    "size": N_("Size"),
    "cover": N_("Cover"),
    "stance": N_("Stance"),
    "distance": N_("Distance"),
    "movement": N_("Movement"),
    "light": N_("Light"),
    "obscured": N_("Obscured"),
    "glare": N_("Glare"),
    "improvised": N_("Improvised"),
    "attack": N_("Attack bonus"),
    "steps": N_("For the steps"),
}
_PHRASES = {
    "size": N_("class {target} against {shooter}"),
    "cover": N_("{share} visible"),
    "stance": N_("{stance}"),
    "distance": N_("one for every {range} m"),
    "movement": N_("{moving}"),
    "light": N_("dim at the target"),
    "obscured": N_("smoke × {squares}"),
    "glare": N_("the shooter is dazzled"),
    "improvised": N_("a thrown melee weapon"),
}


class StepsSays(Phrase):
    UNSEEN = N_("Less than {least} of {target} shows, which is too little to shoot at.")
    THICK_SMOKE = N_("Nothing is seen through {squares} squares of smoke.")
    RANGE = N_("range {range} m")
    ATTACK_BONUS = N_("attack {attack:+d}")
    CONVERTED = N_("The {weapon} has no Steps range; it counts as {range} m.")
    ONE_SIDED = N_("One-sided: {shooter} sees {share} of {target}, who sees {back} in return.")
    SHIELD = N_("{target} uses the shield ({shield}), which is better than dodging.")
    BAND = N_("{steps} from {metres} m")


def _range(scene: Scene, weapon: Weapon) -> Fraction:
    house = scene.house
    if weapon.plain_range_m is not None:
        return weapon.plain_range_m
    if weapon.normal_m is not None:
        return weapon.normal_m * values_of(house).entaria_factor
    if weapon.extreme_m is not None:
        normal = weapon.extreme_m / house.named("entaria.extreme_factor")
        return normal * values_of(house).entaria_factor
    return _range(scene, house.weapons["bow"])


def _sloping_width(board: Board, near: End, far: End, ignoring: Spot | None = None) -> Width:
    key = "width", near, far, ignoring
    return remembered(board, key, lambda: width_at_eyes(Eyeline(board, near, far), ignoring))


def _glimpse(scene: Scene, shot: Shot, line: Line) -> Glimpse:
    ignoring = None if isinstance(shot.target, Figure) else shot.spot
    board, heights = scene.board, GAME.heights(shot.shooter, shot.target)
    # In fog the same lines are asked after every step, since a figure may have come between.
    if heights_matter(board, heights):
        width = _sloping_width(board, *ends_of(scene, line, heights), ignoring)
    else:
        width = remembered(
            board,
            ("width", line.start, line.end, ignoring),
            lambda: visible_width(board.full_cover, line.start, line.end, ignoring),
        )
    hidden = [scene.house.hides(shelter.terrain) for shelter in line.shelters]
    if line.slope:
        hidden.append(line.slope.hidden_share)
    if line.figures:
        hidden.append(values_of(scene.house).figure_hides)
    if line.ducking:
        hidden.append(Fraction(1))
    height = 1 - max(hidden, default=Fraction(0))
    return Glimpse(width, height, width.share * height)


def _seen_in_return(scene: Scene, line: Line, reply: Shot) -> Share:
    board, heights = scene.board, GAME.heights(reply.shooter, reply.target)
    if max(reply.shooter.squares, scene.body_at(line.origin).size) == 1:
        # The width alone settles most blocked lines, at a fraction of the cost.
        if heights_matter(board, heights):
            near, far = ends_of(scene, line, heights and (heights[1], heights[0]))
            width = _sloping_width(board, far, near)
        else:
            width = visible_width(board.full_cover, line.end, line.start)
        if not width.open:
            return width.share
    return _glimpse(scene, reply, GAME.line(scene, reply)).share


def _cover_steps(house: House, share: Share) -> int | None:
    """None when too little shows for the target to be seen."""
    if share.compare(values_of(house).least_visible) < 0 or share.compare(Fraction(0)) == 0:
        return None
    if share.compare(_QUARTER) <= 0:
        return -2
    return -1 if share.compare(_HALF) <= 0 else 0


def _dazzled(scene: Scene, shooter: Figure, line: Line) -> bool:
    for lamp in scene.board.lamps:
        ahead = lamp.glare and lamp.point != line.start and _looks_into(scene, line, lamp)
        if ahead and light_from(scene, lamp, line.origin) is not Light.DARK:
            return True
    return DAZZLED.of(shooter)


def _looks_into(scene: Scene, line: Line, lamp: Lamp) -> bool:
    """The angle is taken in space and from the ground, so that no stance changes it."""
    board, (near, far) = scene.board, ends_of(scene, line)
    a, b = (
        [
            *(Fraction(to - at) for at, to in zip(line.start, point, strict=True)),
            (ground_m - near.ground_m) / board.metres_per_square,
        ]
        for point, ground_m in ((line.end, far.ground_m), (lamp.point, board.ground_by(lamp.point)))
    )
    along, aa, bb = (sum(map(mul, *pair)) for pair in ((a, b), (a, a), (b, b)))
    return bool(along * abs(along) >= values_of(scene.house).glare_cosine_squared * aa * bb)


def _movement(line: Line, target: Figure) -> Movement:
    """Crossing is a course at 45° to 135° to the line, both included."""
    (cx, cy), dx, dy = target.course, line.end[0] - line.start[0], line.end[1] - line.start[1]
    across = (cx or cy) and abs(cx * dy - cy * dx) >= abs(cx * dx + cy * dy)
    return Movement.CROSSING if across and target.moving == Movement.STILL else target.moving


def _of_the_target(scene: Scene, shot: Shot, line: Line, cover: Modifier) -> Iterator[Modifier]:
    house, target = scene.house, shot.target
    size = SIZE.of(target) if isinstance(target, Figure) else 0
    facts = {"target": size, "shooter": SIZE.of(shot.shooter)}
    yield Modifier("size", size - SIZE.of(shot.shooter), facts=facts)
    if not isinstance(target, Figure):
        yield cover
        return
    point_blank = line.distance.within(values_of(house).point_blank_m)
    low = 0 if point_blank else _STANCES[target.stance]
    # Only the greater counts, unless the game master strikes it: then the other has its turn.
    stance = Modifier("stance", low, facts={"stance": target.stance})
    greater, lesser = (stance, cover) if stance.value < cover.value else (cover, stance)
    yield greater
    if greater.key in shot.call.struck:
        yield lesser
    moving = _movement(line, target)
    if moving != Movement.STILL:
        value = values_of(house).zigzag if moving == Movement.ZIGZAG else values_of(house).crossing
        yield Modifier("movement", value, Standing.HOUSE, {"moving": moving})


def _of_the_line(scene: Scene, shot: Shot, line: Line, light: Light) -> Iterator[Modifier]:
    house, weapon = scene.house, common.carried(scene, shot.shooter)
    metres, smoke = _range(scene, weapon), len(line.smoke)
    yield Modifier("distance", -line.distance.multiples_of(metres), facts={"range": metres})
    if light is Light.DIM:
        yield Modifier("light", values_of(house).dim_light, Standing.HOUSE)
    value = smoke * values_of(house).smoke
    yield Modifier("obscured", value, Standing.HOUSE, {"squares": smoke})
    if _dazzled(scene, shot.shooter, line):
        yield Modifier("glare", values_of(house).glare, Standing.HOUSE)
    if weapon.improvised:
        yield Modifier("improvised", -1)
    yield common.conditions_of(shot.shooter)


def _unseen(scene: Scene, shot: Shot, line: Line, share: Share, light: Light) -> Reason | None:
    house, target = scene.house, shot.target
    if share.compare(Fraction(0)) == 0:
        return Reason(Refusal.FULL_COVER, {"target": target})
    if _cover_steps(house, share) is None:
        least = Share(values_of(house).least_visible)
        return Reason(StepsSays.UNSEEN, {"target": target, "least": least})
    if len(line.smoke) >= values_of(house).thick_smoke:
        return Reason(StepsSays.THICK_SMOKE, {"squares": len(line.smoke)})
    return common.hides(target, line, light)


def _seen(scene: Scene, shot: Shot, line: Line, share: Share) -> bool:
    unseen = _unseen(scene, shot, line, share, common.light_on(scene, shot, line))
    return not unseen or unseen.phrase is Refusal.INVISIBLE


class Steps(Game):
    key = "steps"
    figures_hide = True
    name = N_("Steps")
    weapon_keys = ("range_m", "attack", "delay")
    kin = ("entaria",)
    traits = (SHEET["stance"], SHEET["moving"], SIZE, SHIELD, DAZZLED)
    turns = StepsTurn()
    names = _NAMES
    phrases = _PHRASES

    def situation_limit(self, house: House) -> int:
        return values_of(house).situation_limit

    def written(self, value: int) -> str:
        sign, rest, numeral = "+" if value > 0 else common.MINUS, abs(value), ""
        if not 0 < rest < 90:
            return f"{sign}{rest}" if rest else "0"
        for worth, letters in _NUMERALS:
            times, rest = divmod(rest, worth)
            numeral += letters * times
        return sign + numeral

    def describe(self, scene: Scene, weapon: Weapon) -> list[Reason]:
        facts = [Reason(StepsSays.RANGE, {"range": _range(scene, weapon)})]
        if weapon.attack:
            facts.append(Reason(StepsSays.ATTACK_BONUS, {"attack": weapon.attack}))
        return facts

    def stature(self, figure: Figure) -> float:
        return max(0.55, min(1.35, 1 + SIZE.of(figure) * 0.15))

    def points(self, scene: Scene, value: int) -> int:
        return value * values_of(scene.house).per_step

    def hindrance(self, scene: Scene, shot: Shot, line: Line) -> tuple[float, ...]:
        share = _glimpse(scene, shot, line).share
        return not _seen(scene, shot, line, share), 1 - round(float(share), 12)

    def shows(self, scene: Scene, origin: Square) -> Mask:
        return outlook_from(scene, origin).seen

    def shows_to(self, scene: Scene, target: Square) -> Mask:
        return onlookers(scene, target)

    def cover_degrees(self, scene: Scene, origin: Square) -> Array:
        outlook = outlook_from(scene, origin)
        share = (outlook.width * (1 - outlook.hidden)).round(9)
        degrees = np.zeros(outlook.seen.shape, np.uint8)
        degrees.put(outlook.showing, 1 + (share <= 0.5) + (share <= 0.25))
        return np.asarray(degrees * self.sight(scene, origin))

    def in_doubt(self, scene: Scene, watcher: Figure, figure: Figure) -> bool:
        if watcher.ducking or figure.ducking or max(watcher.squares, figure.squares) > 1:
            return True
        return not outlook_from(scene, watcher.at).seen_past_figures[figure.at[::-1]]

    def seen_along(self, scene: Scene, shot: Shot, line: Line) -> bool:
        return _seen(scene, shot, line, _glimpse(scene, shot, line).share)

    def assess(self, scene: Scene, shot: Shot) -> Verdict:
        house, shooter, target = scene.house, shot.shooter, shot.target
        weapon, line = common.carried(scene, shooter), self.line(scene, shot)
        glimpse, light = _glimpse(scene, shot, line), common.light_on(scene, shot, line)
        cover = _as_cover(_cover_steps(house, glimpse.share))
        overruled = shot.call.cover not in (None, cover)
        if overruled and shot.call.cover:
            cover = shot.call.cover
            ruled = _OVERRULED[cover]
            glimpse = Glimpse(Width(Share(Fraction(1)), ((-0.5, 0.5),)), ruled, Share(ruled))
        shots = house.rounds_per_shot
        verdict = Verdict(
            shooter=shooter,
            weapon=weapon,
            contest=self.contest(scene, weapon),
            refusal=common.cannot_be_shot(shot)
            or common.cannot_fire(shooter, weapon, shots)
            or common.behind_own_cover(shot, line)
            or _unseen(scene, shot, line, glimpse.share, light),
            target=target,
            line=line,
            cover=cover,
            overruled=overruled,
            glimpse=glimpse,
        )
        if verdict.refusal:
            return verdict
        steps = _cover_steps(house, glimpse.share) or 0
        hidden = Modifier("cover", steps, facts={"share": glimpse.share})
        listed = [
            *_of_the_target(scene, shot, line, hidden),
            *_of_the_line(scene, shot, line, light),
        ]
        situation = Modifier("situation", 0, Standing.HOUSE)
        modifiers = common.settled(scene, listed, shot.call, situation, self.situation_limit(house))
        total = sum(modifier.value for modifier in modifiers if not modifier.struck)
        extras = (("attack", weapon.attack), ("steps", self.points(scene, total)))
        # No shield is no defence, rather than one of 0 that would lift a negative dodge.
        dodge = (
            max(target.dodge, SHIELD.of(target) or target.dodge) + target.dodge_change
            if isinstance(target, Figure)
            else None
        )
        return replace(
            verdict,
            modifiers=modifiers,
            addends=(("skill", shooter.skill), *(extra for extra in extras if extra[1])),
            defenders=(Defender(target, dodge),),
            shots=shots,
        )

    def defence_name(self, target: object = None, *, rolled: bool = True) -> str:
        return N_("shield") if _uses_shield(target) else super().defence_name(rolled=rolled)

    def remarks(self, scene: Scene, verdict: Verdict) -> list[Reason]:
        shooter, target, weapon = verdict.shooter, verdict.target, verdict.weapon
        found = super().remarks(scene, verdict)
        if isinstance(target, Figure) and verdict.glimpse and not verdict.overruled:
            share, back = (
                verdict.glimpse.share,
                _seen_in_return(scene, verdict.line, Shot(target, shooter)),
            )
            if _cover_steps(scene.house, share) != _cover_steps(scene.house, back):
                facts = {"shooter": shooter, "target": target, "share": share, "back": back}
                found.append(Reason(StepsSays.ONE_SIDED, facts))
        if isinstance(target, Figure) and verdict.allowed and _uses_shield(target):
            found.append(Reason(StepsSays.SHIELD, {"target": target, "shield": SHIELD.of(target)}))
        if weapon.ranged and weapon.plain_range_m is None:
            found.append(
                Reason(StepsSays.CONVERTED, {"weapon": weapon, "range": _range(scene, weapon)})
            )
        return found

    def grades_from(self, scene: Scene, shooter: Figure, origin: Square) -> Array:
        house, ground = scene.house, index.standable(scene.board)
        eyes = self.eyes_of(scene, shooter)
        outlook = outlook_from(scene, origin, eyes)
        showing, grades = outlook.showing, ground * np.uint8(Grade.BLOCKED)
        share = shares_from(scene, origin, eyes)
        blocked = too_little(house, share) | taken.cut_off(scene, origin).take(showing)
        blocked |= walled_in(scene, origin, showing, self.heights(shooter, None))
        unseen = outlook.smoky | self.dark_or_smoky(scene, origin, outlook.seen, eyes).take(showing)
        found = np.full(len(showing), Grade.FREE.value, np.uint8)
        found[share.round(9) <= 0.5] = Grade.PARTIAL.value
        found[unseen] = Grade.UNSEEN.value
        found[blocked] = Grade.BLOCKED.value
        found[~ground.take(showing)] = Grade.NOBODY.value
        grades.put(showing, found)
        return grades

    def alike(self, scene: Scene, shooter: Figure, targets: Array) -> Array:
        board, (x, y) = scene.board, shooter.at
        hazy = (board.terrain == Terrain.SMOKE.value).any() or any(a.glare for a in board.lamps)
        if hazy or shooter.squares > 1 or shooter.ducking:
            return targets
        eyes = self.eyes_of(scene, shooter)
        showing = outlook_from(scene, shooter.at, eyes).showing
        share = shares_from(scene, shooter.at, eyes)[showing.searchsorted(targets)]
        squared = (targets % board.width - x) ** 2 + (targets // board.width - y) ** 2
        ratio = board.metres_per_square / _range(scene, common.carried(scene, shooter))
        rise = relief.rises(board, eyes, targets) / float(board.metres_per_square * MILLIMETRES)
        ranges = np.sqrt(squared + rise**2) * float(ratio)
        kinds = np.stack(
            [ranges // 1, share > 0.5, share > 0.25, light_levels(scene).take(targets)]
        )
        # Floats decide no close case, and somebody on a square may change what hides it.
        edges = share - 0.5, share - 0.25, share - values_of(scene.house).floats[0]
        own = (np.abs([*edges, share, ranges - ranges.round()]) < 1e-6).any(axis=0)
        own |= np.isin(targets, board.keys_of(scene.by_square))
        return np.where(own, targets, -1 - np.unique(kinds, axis=1, return_inverse=True)[1].ravel())

    def bands(self, scene: Scene, shooter: Figure) -> list[Band]:
        metres = _range(scene, common.carried(scene, shooter))
        return [
            Band(
                metres * n,
                Reason(StepsSays.BAND, {"steps": self.written(-n), "metres": metres * n}),
            )
            for n in range(1, 7)
        ]


def _uses_shield(target: object) -> bool:
    return isinstance(target, Figure) and SHIELD.of(target) > max(0, target.dodge)


def _as_cover(steps: int | None) -> Cover:
    return Cover.FULL if steps is None else Cover.PARTIAL if steps else Cover.NONE


GAME = Steps()
