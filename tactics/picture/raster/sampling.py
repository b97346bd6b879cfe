"""Small copies of a map's picture, so that tracing is as quick on a huge one."""

import math

import pygame

from tactics.model.geometry import Point
from tactics.picture.camera import Camera
from tactics.picture.features import Pixels, edge_near
from tactics.picture.raster.backdrop import paint_sheet
from tactics.picture.shapes import Sheet

_SIDE, _TO_A_SQUARE = 1280, 24  # the most pixels of a whole copy
_REACH, _MARGIN = 10, 18  # pixels round the pointer, of a patch


def _painted(sheet: Sheet, camera: Camera, size: tuple[int, int]) -> Pixels:
    surface = pygame.Surface(size, pygame.SRCALPHA)
    surface.fill("black")
    paint_sheet(surface, camera, sheet)
    return pygame.surfarray.array3d(surface).swapaxes(0, 1)


def reduced(sheet: Sheet) -> Pixels:
    zoom = max(1, min(_TO_A_SQUARE, _SIDE // max(sheet.within)))
    return _painted(sheet, Camera(zoom, 0, 0), (sheet.within[0] * zoom, sheet.within[1] * zoom))


def on_an_edge(sheet: Sheet, point: Point, reach: float) -> Point | None:
    """Places are in squares. Only a patch round the point is looked at."""
    zoom = math.ceil(_REACH / reach)
    left, top = (math.floor(n * zoom) - _MARGIN for n in point)
    patch = _painted(sheet, Camera(zoom, -left, -top), (2 * _MARGIN, 2 * _MARGIN))
    found = edge_near(patch, (point[0] * zoom - left, point[1] * zoom - top), _REACH)
    return found and ((found[0] + left) / zoom, (found[1] + top) / zoom)
