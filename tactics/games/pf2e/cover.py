"""Cover: what the line from centre to centre passes through, and whether the target took cover."""

from fractions import Fraction

import numpy as np

from tactics.games.corner_cover import (
    CornerGame,
    Covered,
    hidden_share,
    hidden_shares,
    positions,
)
from tactics.games.reasons import Phrase, Reason
from tactics.games.verdict import CoverGrade, Grade, Shot, Verdict
from tactics.model.copying import replace
from tactics.model.figure import Figure, Stance
from tactics.model.geometry import Square, square_at
from tactics.model.scene import Object, Scene
from tactics.sight import corner_field, partial
from tactics.sight.corners import Fan
from tactics.sight.directions import Array
from tactics.sight.field import field_of_fire
from tactics.sight.line import Cover, Line
from tactics.sight.relief import Eyes
from tactics.system.i18n import N_

NONE = CoverGrade("none", N_("No cover"), N_("Cover: none"), N_("no cover"), Cover.NONE, Grade.FREE)
LESSER = CoverGrade(
    "lesser",
    N_("Lesser cover"),
    N_("Cover: lesser"),
    N_("lesser cover"),
    Cover.PARTIAL,
    Grade.LIGHT,
    1,
)
STANDARD = CoverGrade(
    "standard",
    N_("Standard cover"),
    N_("Cover: standard"),
    N_("standard"),
    Cover.PARTIAL,
    Grade.PARTIAL,
    2,
    2,
)
GREATER = CoverGrade(
    "greater",
    N_("Greater cover"),
    N_("Cover: greater"),
    N_("greater"),
    Cover.PARTIAL,
    Grade.HEAVY,
    4,
    4,
)
TOTAL = CoverGrade(
    "total", N_("Total cover"), N_("Cover: total"), N_("total cover"), Cover.FULL, Grade.BLOCKED
)

_TAKEN = {LESSER: STANDARD, STANDARD: GREATER}
_WIDER_BY = 2  # squares, from which a figure in the line is standard cover


class CentreLine(Phrase):
    PARTLY_SHOWS = N_("A line between their corners is still free, so the cover is not total.")
    WHOLLY_HIDDEN = N_("Every line between their corners is blocked too.")
    MUCH_LARGER = N_("{who} is so much larger than both that it is standard cover.")
    TAKEN = N_("{target} has taken cover, which makes it one grade better.")
    TAKEN_PRONE = N_("{target} has taken cover lying down, which is greater cover from shots.")
    TAKEN_IN_VAIN = N_("{target} has taken cover, but not from this side.")


def _much_larger(line: Line, widest_end: int) -> list[Figure]:
    return [figure for figure in line.figures if figure.squares >= widest_end + _WIDER_BY]


def _widest(shooter: Figure, target: Figure | Object) -> int:
    return max(shooter.squares, target.squares if isinstance(target, Figure) else 1)


def _short_of_total(scene: Scene, line: Line, widest_end: int) -> CoverGrade:
    if (
        line.trace.blocked
        or hidden_share(scene, line) >= Fraction(1, 2)
        or _much_larger(line, widest_end)
    ):
        return STANDARD
    return LESSER if line.figures else NONE


class CoverByCentres(CornerGame):
    cover_grades = NONE, LESSER, STANDARD, GREATER, TOTAL

    def cover_along(self, scene: Scene, shot: Shot, line: Line) -> Covered:
        target, best = shot.target, None
        if line.trace.blocked:
            fans = self.fans(replace(scene, figures=()), shot, line)  # only walls count for these
            best = min(fans, key=lambda fan: fan.blocked, default=None)
            if best is None or best.blocked == 4:
                return Covered(target, TOTAL, line, best)
        widest = _widest(shot.shooter, target)
        return Covered(target, _short_of_total(scene, line, widest), line, best)

    def about_cover(self, scene: Scene, verdict: Verdict) -> list[Reason]:
        target, found = verdict.target, []
        if verdict.cover_grade == TOTAL:
            return [Reason(CentreLine.WHOLLY_HIDDEN)] if verdict.fan else []
        if verdict.fan:
            found.append(Reason(CentreLine.PARTLY_SHOWS))
        elif larger := _much_larger(verdict.line, _widest(verdict.shooter, target)):
            found.append(Reason(CentreLine.MUCH_LARGER, {"who": larger[0]}))
        if isinstance(target, Figure) and target.ducking:
            phrase = CentreLine.TAKEN_IN_VAIN if verdict.cover_grade == NONE else CentreLine.TAKEN
            prone = target.stance == Stance.PRONE
            found.append(Reason(CentreLine.TAKEN_PRONE if prone else phrase, {"target": target}))
        return found

    def cover_behind(self, scene: Scene, fan: Fan, line: Line, user: Figure | None) -> CoverGrade:
        return _short_of_total(scene, line, scene.body_at(square_at(line.end)).size)

    def raised(self, grade: CoverGrade, target: Figure | Object, *, shot: bool) -> CoverGrade:
        if grade is TOTAL or not (isinstance(target, Figure) and target.ducking):
            return grade
        return GREATER if shot and target.stance == Stance.PRONE else _TAKEN.get(grade, grade)

    def cover_field(self, scene: Scene, origin: Square, eyes: Eyes) -> tuple[Array, Array]:
        board = scene.board
        free = field_of_fire(board, origin, eyes)
        field, flat = positions(board, corner_field.in_view(board, origin, eyes, free))
        standard = ~free.take(flat) | (hidden_shares(scene, origin, eyes, field, flat) >= 0.5)
        wide = tuple(f for f in scene.figures if f.squares >= eyes.body.size + _WIDER_BY)
        if wide:
            standard |= partial.behind_figures(replace(scene, figures=wide), origin, eyes, flat)
        lesser = partial.behind_figures(scene, origin, eyes, flat)
        found = np.where(lesser, LESSER.shade.value, NONE.shade.value)
        found[standard] = STANDARD.shade.value
        for figure in scene.figures:
            for x, y in figure.body.squares if figure.ducking else ():
                for n in np.flatnonzero(flat == y * board.width + x).tolist():
                    grade = next(g for g in self.cover_grades if g.shade == found[n])
                    found[n] = self.raised(grade, figure, shot=True).shade
        return flat, found
