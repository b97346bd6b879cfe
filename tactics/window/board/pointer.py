"""From mouse and arrow keys to clicks, drags, pans and zooms on a board."""

from collections.abc import Callable

import pygame

from tactics.model.geometry import Point, Square
from tactics.system.i18n import _
from tactics.window.board.tool import Tool
from tactics.window.board.viewport import Viewport
from tactics.window.toolkit.actions import key_of

_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


def view_gestures() -> list[tuple[str, str]]:
    return [
        (_("Wheel"), _("Zoom; over the log or the panel, scroll")),
        (_("Drag the ground, Ctrl+arrows"), _("Pan")),
    ]


def gestures() -> list[tuple[str, str]]:
    return [
        *view_gestures(),
        (_("Arrows"), _("Point at a square")),
        (_("Enter, Shift+Enter"), _("Click, right-click that square")),
        (_("Shift+arrows"), _("Drag from that square, until Shift is let go")),
    ]


class Pointer:
    """`home` is where the keyboard's cursor starts."""

    def __init__(
        self, view: Viewport, tool: Callable[[], Tool], home: Callable[[], Square]
    ) -> None:
        self._view, self._tool, self._home = view, tool, home
        self._held: tuple[int, tuple[int, int], Point] | None = None  # button, pixel, point
        self._dragging = self._panning = self.by_keys = False
        self._key_drag: Point | None = None  # where Shift and an arrow took hold
        self._last_pixel = (0, 0)
        # Says whether it has opened a menu, in which case the tool gets no right click.
        self.menu: Callable[[Point], bool] = lambda _point: False
        self.middle: Callable[[Point], object] = lambda _point: None

    @property
    def dragging(self) -> bool:
        return self._dragging or self._key_drag is not None

    def handle(self, event: pygame.Event) -> None:
        view = self._view
        if self._key_drag and event.type != pygame.KEYDOWN:
            if event.type == pygame.MOUSEBUTTONDOWN or (
                event.type == pygame.KEYUP and "shift" in pygame.key.name(event.key)
            ):
                self._key_drag = None
                self._tool().drop()
        elif event.type == pygame.MOUSEMOTION:
            self._moved(event.pos)
        elif event.type == pygame.WINDOWLEAVE and not self._held:
            view.point = None
        elif event.type == pygame.MOUSEWHEEL and view.point and event.y:
            view.zoom(event.y, view.point)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button <= 3:
            if self._held and self._held[0] == event.button:
                self.let_go()  # its release went to a dialog
            if not self._held and view.rect.collidepoint(event.pos):
                self._moved(event.pos)
                self._held = (event.button, event.pos, view.point_at(event.pos))
        elif event.type == pygame.MOUSEBUTTONUP and self._held and event.button == self._held[0]:
            self._moved(event.pos)
            self._released(*self._held[::2])
        elif event.type == pygame.KEYDOWN:
            self._key(key_of(event))

    def let_go(self) -> None:
        self._held, self._dragging, self._panning = None, False, False
        self._key_drag = None
        self._tool().abandon()

    def _moved(self, pixel: tuple[int, int]) -> None:
        view, last, self._last_pixel, self.by_keys = self._view, self._last_pixel, pixel, False
        if self._held and not (self._dragging or self._panning):
            button, pressed_at, start = self._held
            if pygame.Vector2(pixel).distance_to(pressed_at) > min(5, view.camera.zoom / 2 + 1):
                self._dragging = button == pygame.BUTTON_LEFT and self._tool().grabs(start)
                self._panning = not self._dragging
        if self._panning:
            view.pan(pixel[0] - last[0], pixel[1] - last[1])
        inside = self._held or view.rect.collidepoint(pixel)
        view.point = view.point_at(pixel) if inside else None
        if self._held and self._dragging and view.point:
            self._tool().drag(self._held[2], view.point)

    def _released(self, button: int, start: Point) -> None:
        dragged, panned = self._dragging, self._panning
        self._held, self._dragging, self._panning = None, False, False
        if dragged:
            self._tool().drop()
        elif button == pygame.BUTTON_LEFT and not panned:
            self._tool().click(start)
        elif button == pygame.BUTTON_RIGHT and not panned:
            self._other_click(start)
        elif not panned:
            self.middle(start)

    def _other_click(self, point: Point) -> None:
        if not self.menu(point):
            self._tool().other_click(point)

    def _key(self, key: str) -> None:
        view, (held, _plus, name) = self._view, key.rpartition("+")
        if self._held or (self._key_drag and name not in _ARROWS):
            if key == "escape":
                self.let_go()
            elif self._key_drag and name == "return":
                self._key_drag = None
                self._tool().drop()
        elif name in _ARROWS and held == "ctrl":
            view.pan(-_ARROWS[name][0] * 60, -_ARROWS[name][1] * 60)
        elif name in _ARROWS:
            if (
                held == "shift"
                and not self._key_drag
                and view.point
                and self._tool().grabs(view.point)
            ):
                self._key_drag = view.point
            self.by_keys = True
            view.step(*_ARROWS[name], self._home())
            if self._key_drag and view.point:
                self._tool().drag(self._key_drag, view.point)
        elif name == "return" and view.point:
            (self._other_click if held == "shift" else self._tool().click)(view.point)
