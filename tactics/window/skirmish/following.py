"""The camera, gliding to what happens. It gives way to whoever pans or zooms."""

import math
from collections.abc import Sequence

from tactics.model.geometry import Point
from tactics.picture.camera import Camera
from tactics.window.board.viewport import Viewport

_GLIDE = 0.09  # seconds in which it covers two thirds of the way


class Follower:
    def __init__(self, view: Viewport) -> None:
        self._view = view
        self._places: Sequence[Point] = ()
        self._left_at: Camera | None = None

    def look(self, *places: Point) -> None:
        """If not all fit into view, the last does."""
        if places:
            self._places, self._left_at = places, self._view.camera

    def advance(self, seconds: float) -> bool:
        view, start = self._view, self._view.camera
        for place in self._places if start == self._left_at else ():
            view.reveal(place)
        way = view.camera.left - start.left, view.camera.top - start.top
        if not any(way):
            self._places = ()
            return False
        share, view.camera = 1 - math.exp(-seconds / _GLIDE), start
        view.pan(*(int(math.copysign(math.ceil(abs(far) * share), far)) for far in way))
        self._left_at = view.camera
        return True
