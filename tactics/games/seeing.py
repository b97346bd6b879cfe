"""How a game judges lines, cover and sight: for one shot, and for every square at once."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import chain
from operator import attrgetter, itemgetter, or_
from typing import Any

import numpy as np

from tactics.games import common
from tactics.games.measure import Measure
from tactics.games.reasons import Reason
from tactics.games.turns import Act, HalfActions, TurnRules
from tactics.games.verdict import (
    Call,
    CoverGrade,
    Grade,
    Shot,
    Verdict,
)
from tactics.model.board import Light, Mask, Spot, remembered
from tactics.model.figure import Figure, Stance, Trait
from tactics.model.geometry import Body, Square, centre
from tactics.model.heights import ORDINARY_M, to_the_millimetre
from tactics.model.scene import Object, Scene
from tactics.sight import index, partial, relief, taken
from tactics.sight.directions import Array
from tactics.sight.field import dead_ground, field_of_fire, glimpsed
from tactics.sight.light import light_levels
from tactics.sight.line import Cover, Line, line_of_fire
from tactics.sight.relief import Eyes
from tactics.sight.slope import ORDINARY, Heights, heights_matter
from tactics.sight.trace import squares_crossed
from tactics.system.i18n import N_

_BEST_FIRST = np.array(
    [
        Grade.NOBODY,
        Grade.FREE,
        Grade.LIGHT,
        Grade.PARTIAL,
        Grade.HEAVY,
        Grade.UNSEEN,
        Grade.OUT_OF_RANGE,
        Grade.DEAD_GROUND,
        Grade.BLOCKED,
    ],
    np.uint8,
)
_LEFT = {Stance.CROUCHING: Fraction(1, 2), Stance.PRONE: Fraction(1, 4)}  # of a figure's height
_RANKS = _BEST_FIRST.argsort().astype(np.uint8)
_OUTLINE = attrgetter("at", "squares", "height_m", "stance", "in_cover", "down", "traits")


@lru_cache(maxsize=4096)
def _on_the_lines(*pairs: tuple[Square, Square]) -> tuple[Square, ...]:
    lines = ((start, *squares_crossed(start, centre(end))) for start, end in pairs)
    return tuple(dict.fromkeys(chain(*lines)))


class Seeing:
    """This part of a `Game` goes by the line of fire, unless the game overrides it."""

    key: str
    turns: TurnRules = HalfActions()
    """Its turn's budget, the orders that it offers, and what each costs."""
    measure = Measure()
    figures_hide = False
    """Whether sight depends on where other figures stand."""
    sees_by_corners = False
    """Whether a figure sees whole squares that no line from its centre reaches."""
    ducks = True
    """Whether low cover that a figure has taken is full cover."""
    cover_grades: tuple[CoverGrade, ...] = (
        CoverGrade("none", N_("Free line"), N_("Cover: none"), N_("free"), Cover.NONE, Grade.FREE),
        CoverGrade(
            "partial",
            N_("Partial cover"),
            N_("Cover: partial"),
            N_("partial"),
            Cover.PARTIAL,
            Grade.PARTIAL,
        ),
        CoverGrade(
            "full", N_("Full cover"), N_("Cover: full"), N_("blocked"), Cover.FULL, Grade.BLOCKED
        ),
    )
    """From the least cover to the most."""
    traits: tuple[Trait[Any], ...] = ()
    """Its own, and the optional ones of `SHEET` that it reads."""

    def reach(self, scene: Scene, shooter: Figure) -> Fraction | None:
        """The distance in metres beyond which there is no shot, if there is one."""
        return None

    def height_of(self, target: Figure | Object | None) -> Fraction:
        """In metres, as it stands or lies. An object is aimed at as an ordinary figure is."""
        if not isinstance(target, Figure):
            return ORDINARY
        upright = target.stance not in _LEFT or not self.turns.offers(Act.DROP_PRONE)
        if upright and target.height_m == ORDINARY_M:
            return ORDINARY
        return to_the_millimetre(target.height_m) * (1 if upright else _LEFT[target.stance])

    def heights(self, shooter: Figure | None, target: Figure | Object | None) -> Heights:
        near, far = self.height_of(shooter), self.height_of(target)
        return None if near is ORDINARY and far is ORDINARY else (near, far)

    def eyes_of(self, scene: Scene, figure: Figure) -> Eyes:
        height = self.height_of(figure)
        return relief.eyes_on(scene.board, figure.body, None if height is ORDINARY else height)

    def grade_of(self, verdict: Verdict) -> CoverGrade:
        return verdict.cover_grade or self._grade(verdict.cover, "")

    def about_cover(self, scene: Scene, verdict: Verdict) -> list[Reason]:
        """Why it has its grade, beyond what the line between the centres meets."""
        return []

    def called_grade(self, call: Call) -> CoverGrade | None:
        """What the game master rules, if anything."""
        return self._grade(call.cover, call.grade) if call.cover else None

    def _grade(self, cover: Cover, key: str) -> CoverGrade:
        """Partial cover with no more said is what a low wall gives."""
        alike = (grade for grade in self.cover_grades if grade.cover is cover)
        return max(alike, key=lambda grade: (grade.key == key, grade.shade is Grade.PARTIAL))

    def line_between(self, scene: Scene, origin: Square, target: Square) -> Line:
        """With the eyes of whoever is on the two squares."""
        heights = self.heights(scene.by_square.get(origin), scene.by_square.get(target))
        return line_of_fire(scene, origin, target, heights=heights, ducks=self.ducks)

    def line(self, scene: Scene, shot: Shot, *, by_cover: bool = False) -> Line:
        """Between large figures, the best of the lines between their squares.

        `by_cover` leaves weapon, light and game out of the choice.
        """
        shooter, target = shot.shooter, shot.target
        large = isinstance(target, Figure) and target.squares > 1
        heights, at_object = self.heights(shooter, target), isinstance(target, Object)
        if shooter.squares == 1 and not large:
            line = line_of_fire(scene, shooter.at, shot.spot, at_object=at_object, heights=heights)
            return self.measure.along(scene.board, line, shooter, target)
        ends: Sequence[tuple[Square, Spot]]
        if isinstance(target, Figure):
            # Nothing is worse than a wall, so of such lines only the shortest of all can be chosen.
            first, *others = common.pairs_of(shooter, target)
            ends = [first, *((at, to) for at, to in others if glimpsed(scene.board, at)[to[::-1]])]
        else:
            near = sorted(shooter.body.squares, key=lambda s: math.dist(centre(s), target.middle))
            ends = [(origin, target.spot) for origin in near]
        scene = common.with_both(scene, shot)
        found = []
        for origin, end in ends:
            line = line_of_fire(scene, origin, end, at_object=at_object, heights=heights)
            line = self.measure.along(scene.board, line, shooter, target)
            by_game = len(ends) > 1 and not by_cover
            rank = (
                self.hindrance(scene, shot, line) if by_game else (list(Cover).index(line.cover),)
            )
            found.append((rank, line))
            if not any(found[-1][0]):
                break
        return min(found, key=itemgetter(0))[1]

    def hindrance(self, scene: Scene, shot: Shot, line: Line) -> tuple[float, ...]:
        """Ranks lines; all zero for one that cannot be bettered."""
        if line.cover is Cover.FULL:
            return (1,)
        reach, light = self.reach(scene, shot.shooter), common.light_on(scene, shot, line)
        beyond = reach is not None and not line.distance.within(reach)
        return 0, beyond, line.veiled or light is Light.DARK, line.cover is Cover.PARTIAL

    def shows(self, scene: Scene, origin: Square) -> Mask:
        """Where an ordinary figure would show past cover, in full light and clear air."""
        return field_of_fire(scene.board, origin)

    def shows_to(self, scene: Scene, target: Square) -> Mask:
        """Roughly the other way round: from where an ordinary figure on this square would show."""
        return self.shows(scene, target)

    def sight(self, scene: Scene, origin: Square) -> Mask:
        """Where an ordinary figure would be seen, with nobody in the line and no cover taken."""

        def lit() -> Mask:
            shows = self.shows(scene, origin)
            return shows & ~self.dark_or_smoky(scene, origin, shows)

        key = self.key, scene.air, origin, self.figures_hide and scene.body_at(origin)
        return remembered(scene.board, key, lit)

    def cover_degrees(self, scene: Scene, origin: Square) -> Array:
        """`sight` in degrees: 0 unseen, 1 in the open, 2 as behind a low wall, 3 behind crates."""
        sight = self.sight(scene, origin)
        covered = reduce(or_, partial.sheltered(scene, origin, sight).values())
        if not scene.board.is_flat:
            flat, eyes = np.flatnonzero(sight), relief.eyes_on(scene.board, Body(origin))
            covered.put(
                flat[relief.hidden_shares(scene.board, origin, eyes, flat, 0.5) >= 0.5], True
            )
        return np.asarray(sight * (1 + covered.view(np.uint8)))

    def sight_of(self, scene: Scene, figure: Figure) -> Mask:
        """`sight`, from all of a figure's squares."""
        if figure.squares == 1:
            return self.sight(scene, figure.at)
        return reduce(or_, (self.sight(scene, square) for square in figure.body.squares))

    def sees(self, scene: Scene, watcher: Figure, figure: Figure) -> bool:
        """Exactly when `assess` would not refuse an aimed shot for want of sight."""
        if figure.invisible:
            return False
        heights, large = self.heights(watcher, figure), max(watcher.squares, figure.squares) > 1
        # The whole board's answer holds only for ordinary figures, where heights matter.
        if not ((heights or large) and heights_matter(scene.board, heights)):
            sight, (x, y) = self.sight_of(scene, watcher), figure.at
            if not (sight[y, x] if figure.squares == 1 else sight[figure.body.slices].any()):
                return False
            if not self.in_doubt(scene, watcher, figure):
                return True
        shot, pairs = Shot(watcher, figure), common.pairs_of(watcher, figure)

        def along_a_line() -> bool:
            lines = (line_of_fire(scene, *ends, heights=heights) for ends in pairs)
            return any(self.seen_along(scene, shot, line) for line in lines)

        # In fog the same is asked after every step, and seldom has anybody come between.
        between = filter(None, map(scene.by_square.get, _on_the_lines(*pairs)))
        key = self, scene.air, *map(_OUTLINE, (watcher, figure, *between))
        return remembered(scene.board, key, along_a_line)

    def in_doubt(self, scene: Scene, watcher: Figure, figure: Figure) -> bool:
        """Whether a figure may be unseen though it stands on ground that is in sight."""
        return watcher.ducking or figure.ducking

    def seen_along(self, scene: Scene, shot: Shot, line: Line) -> bool:
        blocked = line.trace.blocked or line.veiled
        return not blocked and common.light_on(scene, shot, line) is not Light.DARK

    def grades(self, scene: Scene, shooter: Figure) -> Array:
        """The `Grade` of every square, as `assess` would find for an ordinary figure there."""
        if shooter.squares == 1:
            return self._with_dead_ground(scene, shooter, shooter.at)
        scene = scene if scene.by_mark.get(shooter.mark) is shooter else scene.with_figure(shooter)
        each = (self._with_dead_ground(scene, shooter, origin) for origin in shooter.body.squares)
        best: Array = _BEST_FIRST.take(reduce(np.minimum, map(_RANKS.take, each)))
        return best

    def _with_dead_ground(self, scene: Scene, shooter: Figure, origin: Square) -> Array:
        grades = self.grades_from(scene, shooter, origin)
        if scene.board.heights:
            dead = dead_ground(scene.board, origin, self.eyes_of(scene, shooter))
            grades[dead & (grades == Grade.BLOCKED.value)] = Grade.DEAD_GROUND.value
        return grades

    def cover_field(self, scene: Scene, origin: Square, eyes: Eyes) -> tuple[Array, Array]:
        """The flat positions that cover leaves open to a shot, and the `Grade` of each."""
        board = scene.board
        field = field_of_fire(board, origin, eyes) & index.standable(board)
        field &= ~taken.cut_off(scene, origin)
        # Only the squares in the field are looked at: on a large map those are few.
        hampered = partial.behind_figures(scene, origin, eyes, flat := np.flatnonzero(field))
        for mask in partial.sheltered(scene, origin, field).values():
            hampered |= mask.take(flat)
        if not relief.is_level(board, eyes):
            hampered |= relief.hidden_shares(board, origin, eyes, flat, 0.5) >= 0.5
        return flat, np.where(hampered, Grade.PARTIAL.value, Grade.FREE.value)

    def grades_from(self, scene: Scene, shooter: Figure, origin: Square) -> Array:
        board, eyes = scene.board, self.eyes_of(scene, shooter)
        flat, found = self.cover_field(scene, origin, eyes)
        (y, x), field = np.divmod(flat, board.width), np.zeros(board.terrain.shape, bool)
        field.put(flat, True)
        grades = index.standable(board) * np.uint8(Grade.BLOCKED)
        found[self.dark_or_smoky(scene, origin, field, eyes)[y, x]] = Grade.UNSEEN.value
        if reach := self.reach(scene, shooter):
            rise = relief.rises(board, eyes, flat)
            near = self.measure.within(board, x - origin[0], y - origin[1], rise, reach)
            found[~near] = Grade.OUT_OF_RANGE.value
        grades[y, x] = found
        return grades

    def dark_or_smoky(
        self, scene: Scene, origin: Square, targets: Mask, eyes: Eyes | None = None
    ) -> Mask:
        dark: Mask = light_levels(scene) == Light.DARK.value
        if not scene.smokes:
            return dark
        eyes = eyes or relief.eyes_on(scene.board, Body(origin))
        return dark | partial.veiled(scene, origin, eyes, targets)
