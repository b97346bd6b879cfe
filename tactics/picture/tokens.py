"""Figures, and the damage that objects have taken, as shapes."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from tactics.model.board import middle
from tactics.model.figure import Figure, Stance
from tactics.model.geometry import Point, centre
from tactics.model.scene import Scene
from tactics.model.weapon import WeaponKind
from tactics.picture import palette
from tactics.picture.shapes import Shape, Strokes, Tag, Token
from tactics.rules import game_of
from tactics.rules.common import carried


def _heading(start: Point, end: Point) -> int:
    return round(math.degrees(math.atan2(end[1] - start[1], end[0] - start[0])) / 5) * 5


def token(scene: Scene, figure: Figure, looking_at: Point | None = None) -> Token:
    weapon, at = carried(scene, figure), centre(figure.at)
    heavy = weapon.kind == WeaponKind.FIREARM and weapon.area is not None
    toward = looking_at or (scene.board.width / 2, scene.board.height / 2)
    return Token(
        at,
        palette.side_colour(scene, figure.side),
        figure.mark[:3],
        "down" if figure.down else Stance.CROUCHING if figure.in_cover else figure.stance,
        "heavy" if heavy else weapon.kind,
        _heading(at, toward),
        game_of(scene).stature(figure),
        None if figure.down else figure.health_left / figure.health,
        figure.invisible,
        portrait=figure.portrait and figure.portrait.told,
    )


def tokens(scene: Scene, looking: Mapping[str, Point]) -> Iterator[Shape]:
    for spot in scene.wounds:
        # Damage is filed under a thin door's closed state, whichever way it stands now.
        if thing := scene.object_at(spot):
            x, y = middle(spot)
            left, right, y = x - 0.36, x + 0.36, y + 0.34
            part = left + 0.72 * thing.health_left / thing.health
            yield Strokes(np.array([[left, y, right, y]]), palette.INK, 5)
            yield Strokes(np.array([[left, y, part, y]]), palette.PARTIAL, 3)
    for figure in scene.figures:
        yield token(scene, figure, looking.get(figure.mark))
        if figure.ducking:
            corner = (figure.at[0] + 0.9, figure.at[1] + 0.15)
            yield Tag(corner, "", palette.INK, palette.COOL, size=10, icon="shield")
