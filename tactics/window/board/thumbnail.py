"""A whole map in a small picture, before a scenario or a fight is opened."""

from dataclasses import replace

import pygame

from tactics.engine.secrecy import for_players
from tactics.model.derived import derived
from tactics.model.scene import Scene
from tactics.picture.camera import Camera
from tactics.picture.fights import zones
from tactics.picture.raster.painter import Painter
from tactics.picture.shapes import Shape, Tag
from tactics.picture.view import Composer, Picture
from tactics.system.i18n import language
from tactics.window.toolkit.canvas import Canvas


@derived
def _painted(scene: Scene) -> dict[object, pygame.Surface]:
    return {}


def _picture(scene: Scene, labelled: bool) -> Picture:
    areas, mission = list[Shape](), scene.mission
    if mission.objectives:
        # A camp keeps its side's colour, though it may be the other side's goal.
        goals = tuple(g for g in mission.objectives if g.zone not in mission.deploy.values())
        areas += zones(replace(scene, mission=replace(mission, objectives=goals)), deploying=True)
        scene = replace(scene, figures=())  # or it would give away who lies in wait
    if labelled:
        return Composer().compose(scene, beneath=areas)
    picture = Composer().compose(scene, beneath=[s for s in areas if not isinstance(s, Tag)])
    ground, walls = (
        tuple(shape for shape in layer if not isinstance(shape, Tag))
        for layer in (picture.ground, picture.walls)
    )
    return replace(picture, ground=ground, walls=walls)


def draw_thumbnail(ui: Canvas, scene: Scene, rect: pygame.Rect, *, labelled: bool = False) -> None:
    kept, (width, height) = _painted(scene), ui.pixels(rect).size
    if (key := (width, height, labelled, language())) not in kept:
        kept.clear()
        # A card is painted larger and scaled down, so that a small square keeps its tile.
        times, margin = (1, ui.px(20)) if labelled else (2, 8)
        surface = pygame.Surface((width * times, height * times), 0, 32)
        camera = Camera.fitting((scene.board.width, scene.board.height), surface.size, margin)
        Painter().paint(surface, camera, _picture(for_players(scene), labelled))
        kept[key] = pygame.transform.smoothscale(surface, (width, height))
    ui.image(kept[key], rect.topleft, "topleft")
