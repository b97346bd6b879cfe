"""The brush and the eraser."""

import math
from collections.abc import Iterable, Iterator
from functools import partial

import pygame

from tactics.engine import drawing
from tactics.engine.commands import ChangeWalls, Paint, SetLamps
from tactics.model.board import Wall
from tactics.model.geometry import Point, Square
from tactics.model.terrain import FULL, LOW, WALKABLE, Terrain
from tactics.picture import evidence, palette, props
from tactics.picture.raster.png import swatch
from tactics.picture.shapes import Shape, Tile
from tactics.system.i18n import N_, _
from tactics.window.editing.strokes import StrokeTool
from tactics.window.toolkit.actions import Action, cycling
from tactics.window.toolkit.canvas import split
from tactics.window.toolkit.rows import draw_row
from tactics.window.toolkit.widgets import Widgets
from tactics.words import names
from tactics.words.props import prop_name

_LOOKS = {
    Terrain.CUPBOARD: ("tree", "rock", "shelf", "crates", "machine", "container", "van"),
    Terrain.WAIST_HIGH: ("bush", "table", "barrel", "sandbags", "counter", "console", "bed"),
    Terrain.CHEST_HIGH: ("rock", "hay", "logs", "stall", "well", "cart", "car"),
}


def _effect(terrain: Terrain) -> str:
    if FULL[terrain] or LOW[terrain]:
        return _("full cover") if FULL[terrain] else _("low cover")
    if terrain is Terrain.SMOKE:
        return _("hampers sight")
    return _("no cover") if WALKABLE[terrain] else _("no cover, no footing")


def _draw_tile(ui: Widgets, art: str, at: Point, size: int) -> None:
    ui.image(swatch(Tile(art), ui.px(size)), at)


class Brush(StrokeTool):
    id, label, icon, key = "paint", N_("Paint"), "brush", "7"
    terrain = Terrain.WALL
    look = ""

    def _choose(self, terrain: int) -> None:
        self.terrain, self.look = Terrain(terrain % len(Terrain)), ""

    def actions(self) -> list[Action]:
        on, back = (partial(self._choose, self.terrain + step) for step in (1, -1))
        return [
            cycling("shape", _("Next shape"), "b", self._shapes()),
            Action("terrain", _("Next terrain"), on, "n ]"),
            Action("terrain_back", _("Previous terrain"), back, "shift+n ["),
            self.shading(),
        ]

    def hint(self) -> str:
        return _("Click or drag to paint. Right-click takes up the terrain under the pointer.")

    def _edit(self, squares: Iterable[Square]) -> Paint:
        """Squares where somebody stands are left out, so that a stroke flows round them."""
        scene = self.bench.truth
        free = (s for s in squares if WALKABLE[self.terrain] or s not in scene.by_square)
        dressed = props.dressing(scene.board).hidden
        new = (
            (x, y)
            for x, y in free
            if self.look or dressed[y, x] or scene.board.terrain_at((x, y)) != self.terrain
        )
        return Paint(tuple(new), self.terrain, self.look)

    def click(self, point: Point) -> None:
        if (square := self.bench.square(point)) and self.shape == "fill":
            self.bench.do(self._edit(drawing.region(self.bench.scene.board, square)))
        elif square:
            self.bench.do(Paint((square,), self.terrain, self.look))

    def other_click(self, point: Point) -> None:
        if square := self.bench.square(point):
            board = self.bench.scene.board
            self._choose(board.terrain_at(square))
            self.look = board.look_at(square) if self.terrain in _LOOKS else ""

    def aids(self) -> Iterator[Shape]:
        if square := self.view.square:
            yield from evidence.highlight(square, palette.ACCENT)

    def panel(self, ui: Widgets, rect: pygame.Rect) -> None:
        column = self.intro(
            ui, rect, _("Paint terrain"), _("Pick a shape (B) and a terrain (N), then drag.")
        )
        ui.choices(self._shapes(), column.take(32, 10))
        for terrain in Terrain:
            name, choose = names.terrain_name(terrain), partial(self._choose, terrain)
            on = terrain is self.terrain
            action = Action(f"terrain:{terrain.key}", names.capital(name), choose, on=on)
            art = "floor_paving_0" if terrain is Terrain.FLOOR else terrain.key
            tile = partial(_draw_tile, ui, f"tiles/{art}")
            draw_row(ui, action, column.take(38, 4), _effect(terrain), picture=tile)
            if action.on and terrain in _LOOKS:
                self._looks(ui, column.take(38, 6))

    def _looks(self, ui: Widgets, row: pygame.Rect) -> None:
        looks = ("", *_LOOKS[self.terrain])
        for look, place in zip(looks, split(row, len(looks), 2), strict=True):
            name = names.capital(prop_name(look) if look else names.terrain_name(self.terrain))
            choose = partial(setattr, self, "look", look)
            ui.button(
                Action(f"look:{look}", name, choose, on=look == self.look), place, face="none"
            )
            art = props.tile(look, self.terrain) if look else f"tiles/{self.terrain.key}"
            _draw_tile(ui, art, place.center, 28)


class Eraser(Brush):
    id, label, icon, key = "erase", N_("Erase"), "erase", "8"
    terrain = Terrain.FLOOR

    def actions(self) -> list[Action]:
        return [self.shading()]

    def hint(self) -> str:
        return _(
            "Click to remove a figure or lamp, or to breach a thin wall. Drag to clear terrain."
        )

    def click(self, point: Point) -> None:
        bench, lamps = self.bench, self.bench.scene.board.lamps
        others = tuple(lamp for lamp in lamps if math.dist(lamp.point, point) > 0.5)
        if figure := bench.figure_at(point):
            bench.remove(figure)
        elif others != lamps:
            bench.do(SetLamps(others))
        elif wall := self._wall(point):
            bench.do(drawing.breach(bench.scene.board, wall, point))
        else:
            super().click(point)

    def other_click(self, point: Point) -> None:
        if wall := self._wall(point):
            self.bench.do(ChangeWalls(remove=(wall,)))

    def _wall(self, point: Point | None) -> Wall | None:
        return next((spot for spot in self.bench.spots_at(point) if isinstance(spot, Wall)), None)

    def aids(self) -> Iterator[Shape]:
        yield from super().aids()
        if wall := self._wall(self.view.point):
            yield from evidence.highlight(wall, palette.COOL)

    def panel(self, ui: Widgets, rect: pygame.Rect) -> None:
        text = _("A right click removes the whole of a thin wall.")
        self.intro(ui, rect, _("Erase"), f"{self.hint()} {text}")
