"""A whole picture of a scene, in layers from what changes least to what changes most."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from operator import is_

import numpy as np

from tactics.games.verdict import BurstVerdict, Grade, Verdict
from tactics.model.board import Mask
from tactics.model.figure import Figure
from tactics.model.geometry import Point, centre
from tactics.model.scene import Scene
from tactics.picture import evidence, grenades, ground, lighting, palette, tokens
from tactics.picture.shapes import Fill, Fog, Layer, Shape, Shroud, Squares
from tactics.system.i18n import N_, _

_GRADES: Mapping[Grade, str] = {
    Grade.FREE: N_("free"),
    Grade.PARTIAL: N_("partial"),
    Grade.BLOCKED: N_("blocked"),
    Grade.UNSEEN: N_("not seen"),
    Grade.OUT_OF_RANGE: N_("out of range"),
}


@dataclass(frozen=True)
class Picture:
    ground: Layer
    shading: Layer
    walls: Layer
    rest: Layer
    light: Layer = ()  # falls on the ground, and on nothing that is drawn over it

    @property
    def still(self) -> Layer:
        """All that lies under the figures and the marks."""
        return *self.ground, *self.light, *self.shading, *self.walls

    def plus(self, shapes: Iterable[Shape]) -> "Picture":
        return replace(self, rest=(*self.rest, *shapes))

    def above(self, shapes: Iterable[Shape]) -> "Picture":
        """With these on the ground, under the figures and all else."""
        return replace(self, rest=(*shapes, *self.rest))


class Composer:
    """Hands back the same layer while its inputs stay the same, so a painter can keep it."""

    def __init__(self) -> None:
        self.overlay = True  # whether walls are traced on a map's own picture
        self.names = False
        self._ground: tuple[object, Layer, object] = None, (), None
        self._walls: tuple[object, Layer] = None, ()
        self._night: tuple[object, Layer] = None, ()
        self._lamps: tuple[object, Layer] = None, ()
        self._parted: tuple[tuple[Layer, ...], tuple[Layer, ...]] = (), ()
        self._light: Layer = ()
        self._cast = tokens.Cast()
        self._field: tuple[Scene, Figure, Layer] | None = None
        self._cut: tuple[Layer, Mask, Layer] = (), np.zeros(0, bool), ()

    def _floor(self, scene: Scene) -> Layer:
        board = scene.board
        walls = board.props and board.walls  # only a prop is fitted to them
        # The board is kept too, so that nothing else takes these addresses.
        key = id(board.terrain), board.floors, board.props, walls, id(board.backdrop), self.overlay
        if self._ground[0] != key:
            self._ground = key, ground.ground(scene, overlay=self.overlay), board
        return self._ground[1]

    def walls(self, scene: Scene, *, exact: bool = False) -> Layer:
        """With the smoke."""
        key = id(scene.board), scene.board, self.overlay, scene.smokes, exact
        if self._walls[0] != key:
            walls = ground.walls(scene, overlay=self.overlay, exact=exact)
            self._walls = key, (*grenades.clouds(scene), *walls)
        return self._walls[1]

    def _lamplight(self, scene: Scene) -> Layer:
        if self._night[0] != (key := (id(scene.board), scene.board, scene.air)):
            self._night = key, lighting.night(scene)
        return self._night[1]

    def _layers(self, scene: Scene, shading: Layer, walls: Layer) -> tuple[Layer, ...]:
        """Fog leaves the shading to join the light, and a shroud to lie over the walls too."""
        floor, night = self._floor(scene), self._lamplight(scene)
        given = floor, night, walls, shading
        if not (self._parted[0] and all(map(is_, given, self._parted[0]))):
            light = (*night, *(shape for shape in shading if isinstance(shape, Fog)))
            light += lighting.relief(floor) if light else ()
            self._light = self._light if light == self._light else light
            shrouds = tuple(shape for shape in shading if isinstance(shape, Shroud))
            rest: Layer = tuple(s for s in shading if not isinstance(s, Fog | Shroud))
            rest = shading if len(rest) == len(shading) else rest
            self._parted = given, (floor, rest, walls + shrouds if shrouds else walls, self._light)
        return self._parted[1]

    def pieces(self, scene: Scene, looking: Mapping[str, Point]) -> Layer:
        """All that stands or lies on the board."""
        if self._lamps[0] is not scene.board.lamps:
            self._lamps = scene.board.lamps, ground.lamps(scene.board)
        return (
            *self._lamps[1],
            *grenades.flares(scene),
            *tokens.damage(scene),
            *self._cast.tokens(scene, looking, named=self.names),
            *grenades.rounds_left(scene),
        )

    def field(self, scene: Scene, shooter: Figure) -> Layer:
        kept = self._field
        if not (kept and kept[0] is scene and kept[1] == shooter):
            kept = self._field = scene, shooter, evidence.field(scene, shooter)
        return kept[2]

    def _round_the_cone(self, field: Layer, cone: Mask) -> Layer:
        """Under the cone, the field's tints would mix to colours that the legend lacks."""
        if not (self._cut[0] is field and np.array_equal(self._cut[1], cone)):
            cut = (replace(s, values=s.values * ~cone) for s in field if isinstance(s, Squares))
            self._cut = field, cone, tuple(cut)
        return self._cut[2]

    def compose(
        self,
        scene: Scene,
        shooter: Figure | None = None,
        attack: Verdict | BurstVerdict | None = None,
        *,
        shading: Layer | None = None,
        beneath: Iterable[Shape] = (),
        exact: bool = False,
    ) -> Picture:
        """`shading` takes the place of the field of fire; `beneath` goes under the figures.

        `exact` draws thin walls as bare lines, for a shot that is to be judged by eye.
        """
        under = [*beneath]
        if shooter:
            under += (
                evidence.bands(scene, shooter, attack.origin if attack else None)
                if shading is None
                else ()
            )
            under += evidence.halo(shooter, palette.WHITE)
        over: list[Shape] = []
        looking: dict[str, Point] = {}
        stand_ins = [shooter] if shooter else []
        if isinstance(attack, Verdict):
            under += evidence.under_tokens(attack)
            over += evidence.over_tokens(attack)
            looking[attack.shooter.mark] = attack.line.end
            if isinstance(attack.target, Figure):
                looking[attack.target.mark] = attack.line.start
                stand_ins.append(attack.target)
        elif attack:
            under += evidence.cone(attack)
            over += evidence.in_the_cone(attack)
            looking[attack.shooter.mark] = centre(attack.cone.aim)
        ghosts = [
            tokens.ghost(scene, f, looking.get(f.mark))
            for f in stand_ins
            if f.mark not in scene.by_mark
        ]
        figures = [*self.pieces(scene, looking), *ghosts]
        if shading is None:
            shading = self.field(scene, shooter) if shooter else ()
            if isinstance(attack, BurstVerdict):
                shading = self._round_the_cone(shading, attack.squares)
        floor, shading, walls, light = self._layers(scene, shading, self.walls(scene, exact=exact))
        return Picture(floor, shading, walls, (*under, *figures, *over), light)


def legend(picture: Picture) -> list[tuple[Fill, str]]:
    """The three main grades, and whichever others are on the board."""
    shading = next(iter(picture.shading), None)
    if not isinstance(shading, Squares) or shading.looks is not palette.GRADES:
        fills = [
            s.looks.get(1) for s in (*picture.shading, *picture.rest) if isinstance(s, Squares)
        ]
        return [(fill, _(name)) for fill, name in grenades.LEGEND.items() if fill in fills]
    cones = (s for s in picture.rest if isinstance(s, Squares) and palette.CONE in s.looks.values())
    burst = [(palette.CONE, _("hit by the burst"))] if any(cones) else []
    return burst + [
        (palette.GRADES[grade], _(name))
        for grade, name in _GRADES.items()
        if grade <= Grade.BLOCKED or grade.value in shading.values
    ]
