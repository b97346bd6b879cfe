"""A whole picture of a scene, in layers from what changes least to what changes most."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from tactics.i18n import N_, _
from tactics.model.figure import Figure
from tactics.model.geometry import Point, centre
from tactics.model.scene import Scene
from tactics.picture import evidence, grenades, ground, lighting, palette, tokens
from tactics.picture.shapes import Fill, Layer, Shape, Shroud, Squares
from tactics.rules.verdict import BurstVerdict, Grade, Verdict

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
        self._ground: tuple[object, Layer] = None, ()
        self._walls: tuple[object, Layer] = None, ()
        self._parted: tuple[Layer, Layer, Layer, Layer] = (), (), (), ()
        self._field: tuple[Scene, Figure, Layer] | None = None

    def _floor(self, scene: Scene) -> Layer:
        if self._ground[0] != (key := (id(scene.board), scene.board, self.overlay)):
            self._ground = key, ground.ground(scene, overlay=self.overlay)
        return self._ground[1]

    def walls(self, scene: Scene) -> Layer:
        """With the night and the smoke."""
        if self._walls[0] != (key := (id(scene.board), scene.board, self.overlay, scene.air)):
            walls = *lighting.night(scene), *ground.walls(scene, overlay=self.overlay)
            self._walls = key, (*walls, *grenades.clouds(scene))
        return self._walls[1]

    def _shrouded(self, shading: Layer, walls: Layer) -> tuple[Layer, Layer]:
        """A shroud leaves the shading, to lie over night, smoke and walls too."""
        if not (shrouds := [shape for shape in shading if isinstance(shape, Shroud)]):
            return shading, walls
        if self._parted[0] is not shading or self._parted[1] is not walls:
            rest = tuple(shape for shape in shading if not isinstance(shape, Shroud))
            self._parted = shading, walls, rest, (*walls, *shrouds)
        return self._parted[2:]

    def pieces(self, scene: Scene, looking: Mapping[str, Point]) -> Layer:
        """All that stands or lies on the board."""
        return (
            *ground.lamps(scene.board),
            *grenades.flares(scene),
            *tokens.tokens(scene, looking, named=self.names),
            *grenades.rounds_left(scene),
        )

    def field(self, scene: Scene, shooter: Figure) -> Layer:
        kept = self._field
        if not (kept and kept[0] is scene and kept[1] == shooter):
            kept = self._field = scene, shooter, evidence.field(scene, shooter)
        return kept[2]

    def compose(
        self,
        scene: Scene,
        shooter: Figure | None = None,
        attack: Verdict | BurstVerdict | None = None,
        *,
        shading: Layer | None = None,
        beneath: Iterable[Shape] = (),
    ) -> Picture:
        """`shading` takes the place of the field of fire; `beneath` goes under the figures."""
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
        shading, walls = self._shrouded(shading, self.walls(scene))
        return Picture(self._floor(scene), shading, walls, (*under, *figures, *over))


def legend(picture: Picture) -> list[tuple[Fill, str]]:
    """The three main grades, and whichever others are on the board."""
    shading = next(iter(picture.shading), None)
    if not isinstance(shading, Squares) or shading.looks is not palette.GRADES:
        fills = [s.looks.get(1) for s in picture.rest if isinstance(s, Squares)]
        return [(fill, _(name)) for fill, name in grenades.LEGEND.items() if fill in fills]
    cones = (s for s in picture.rest if isinstance(s, Squares) and palette.CONE in s.looks.values())
    return [(palette.CONE, _("hit by the burst"))] * any(cones) + [
        (palette.GRADES[grade], _(name))
        for grade, name in _GRADES.items()
        if grade <= Grade.BLOCKED or grade.value in shading.values
    ]
