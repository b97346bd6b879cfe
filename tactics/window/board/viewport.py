"""The part of the window that shows the board: zoom, pan, and the place pointed at."""

import math
from collections.abc import Iterable
from dataclasses import replace

import pygame

from tactics.model.board import Board
from tactics.model.geometry import Point, Square, centre, square_at
from tactics.picture.camera import Camera, usable_zoom
from tactics.picture.raster.painter import Painter
from tactics.picture.view import Picture
from tactics.system.i18n import _
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.canvas import Canvas

_MOST_ZOOM = 220
_LEFT, _TOP, _MARGIN = 21, 15, 2  # only the rulers need a margin to speak of


def spare_height(board: Board, room: tuple[int, int]) -> int:
    """What is left below the whole map when it is as wide as the room."""
    square = (room[0] - _LEFT - 2 * _MARGIN) / board.width
    return math.floor(room[1] - _TOP - 2 * _MARGIN - square * board.height)


class Viewport:
    def __init__(self) -> None:
        self.rect = pygame.Rect(0, 0, 1, 1)  # in pixels
        self.camera = Camera(1, 0, 0)
        self.point: Point | None = None  # where the mouse or the keyboard's cursor is
        self._squares = (1, 1)
        self._fitted = True
        self._inherited: Viewport | None = None  # until this one has its place
        self._painter = Painter()

    @property
    def square(self) -> Square | None:
        if self.point is None:
            return None
        x, y = square_at(self.point)
        return (x, y) if 0 <= x < self._squares[0] and 0 <= y < self._squares[1] else None

    @property
    def shown(self) -> tuple[Square, tuple[int, int]]:
        """The corner and the size of the part of the map that is in view."""
        (left, top), (right, bottom) = map(
            self.point_at, (self.rect.topleft, self.rect.bottomright)
        )
        x, y = (
            max(0, min(n - 1, math.floor(at)))
            for at, n in zip((left, top), self._squares, strict=True)
        )
        width, height = (
            min(self._squares[0], math.ceil(right)),
            min(self._squares[1], math.ceil(bottom)),
        )
        return (x, y), (max(1, width - x), max(1, height - y))

    def actions(self) -> list[Action]:
        return [
            Action("zoom_out", _("Zoom out"), lambda: self.zoom(-1), "- )", "zoom_out"),
            Action("zoom_in", _("Zoom in"), lambda: self.zoom(1), "+ =", "zoom_in"),
            Action("fit", _("Fit the map"), self.fit, "home ctrl+0", "fit"),
        ]

    def point_at(self, pixel: Point) -> Point:
        return self.camera.point((pixel[0] - self.rect.x, pixel[1] - self.rect.y))

    def dropped_at(self) -> Point | None:
        """While another program drags a file, the window hears nothing of the mouse."""
        mouse, corner = pygame.mouse.get_pos(desktop=True), pygame.display.get_window_position()
        pixel = mouse[0] - corner[0], mouse[1] - corner[1]
        return self.point_at(pixel) if self.rect.collidepoint(pixel) else self.point

    def pixel_of(self, point: Point) -> tuple[int, int]:
        x, y = self.camera.pixel(point)
        return round(x + self.rect.x), round(y + self.rect.y)

    def _whole_map(self) -> Camera:
        scale, (width, height) = self.camera.scale, self.rect.size
        left, top = round(_LEFT * scale), round(_TOP * scale)
        camera = Camera.fitting(self._squares, (width - left, height - top), _MARGIN * scale, scale)
        return replace(camera, left=camera.left + left, top=camera.top + top)

    def fit(self) -> None:
        self._fitted, self.camera = True, self._whole_map()

    def take_over(self, other: "Viewport", places: Iterable[Point]) -> None:
        """Begin with the part of the map that `other` is zoomed in on, if it has all `places`."""
        inside = all(other.rect.collidepoint(other.pixel_of(place)) for place in places)
        if inside and other.camera.zoom > other._whole_map().zoom:
            self._inherited = other

    def _show_as(self, other: "Viewport") -> None:
        room = min(self.rect.width / other.rect.width, self.rect.height / other.rect.height)
        self.camera = replace(self.camera, zoom=usable_zoom(other.camera.zoom * room))
        x, y = self.pixel_of(other.point_at(other.rect.center))
        self.pan(self.rect.centerx - x, self.rect.centery - y)

    def zoom(self, steps: int, around: Point | None = None) -> None:
        old = self.camera.zoom
        wanted = old * 1.2 ** max(-8, min(8, steps))
        if steps > 0 and old > 6:
            wanted += 0.99  # rounded up, since larger squares are whole pixels
        zoom = usable_zoom(max(self._whole_map().zoom / 2, min(_MOST_ZOOM, wanted)))
        x, y = around or self.point_at(self.rect.center)
        self.camera = replace(self.camera, zoom=zoom)
        self.pan(round(x * (old - zoom)), round(y * (old - zoom)))

    def pan(self, dx: int, dy: int) -> None:
        """Some of the map always stays in view."""
        camera, keep = self.camera, 60
        left, top = (
            round(max(keep - count * camera.zoom, min(room - keep, at)))
            for at, count, room in zip(
                (camera.left + dx, camera.top + dy), self._squares, self.rect.size, strict=True
            )
        )
        self.camera, self._fitted = replace(camera, left=left, top=top), False

    def reveal(self, point: Point) -> None:
        x, y = self.pixel_of(point)
        margin = min(self.camera.zoom * 1.5, min(self.rect.size) / 3)
        inner = self.rect.inflate(-2 * margin, -2 * margin)
        if not self._fitted:
            self.pan(
                max(inner.left, min(inner.right, x)) - x, max(inner.top, min(inner.bottom, y)) - y
            )

    def focus(self, point: Point) -> None:
        """Bring a place into view, close enough to be made out."""
        if self.camera.zoom < 16:
            self.camera = replace(self.camera, zoom=24)
        elif self.rect.collidepoint(self.pixel_of(point)):
            return
        x, y = self.pixel_of(point)
        self.pan(self.rect.centerx - x, self.rect.centery - y)

    def step(self, dx: int, dy: int, start: Square) -> None:
        """Move the keyboard's cursor, which begins at `start`."""
        x, y = self.square or start
        x, y = max(0, min(self._squares[0] - 1, x + dx)), max(0, min(self._squares[1] - 1, y + dy))
        self.point = centre((x, y))
        self.reveal(self.point)

    def place(self, canvas: Canvas, rect: pygame.Rect, board: Board, emphasis: float = 1) -> None:
        """`emphasis` enlarges the marks and lines on the board."""
        self.rect = canvas.pixels(rect).clip(canvas.surface.get_rect())
        self._squares, self.camera = (
            (board.width, board.height),
            replace(self.camera, scale=canvas.scale * emphasis),
        )
        if self._inherited:
            self._show_as(self._inherited)
            self._inherited = None
        elif self._fitted:
            self.fit()

    def draw(self, canvas: Canvas, picture: Picture) -> None:
        if self.rect:
            self._painter.paint(canvas.surface.subsurface(self.rect), self.camera, picture)
