"""What a figure would see from a square, and where it could be seen from, on what a side knows."""

from dataclasses import dataclass

import numpy as np

from tactics.engine.skirmish.view import View
from tactics.games import game_of
from tactics.model.board import Light, Mask
from tactics.model.copying import replace
from tactics.model.figure import Figure
from tactics.model.geometry import Square
from tactics.sight.index import clear
from tactics.sight.light import light_at


@dataclass(frozen=True, eq=False)
class Vantage:
    sees: Mask
    seen_from: Mask
    exposed_to: list[str]  # the sides that stand, or may deploy, where it can be seen from


def vantage(view: View, figure: Figure, at: Square) -> Vantage:
    """Cover is taken to hide both ways alike; light does not."""
    figure, game = replace(figure, at=at), game_of(view.scene)
    scene = view.scene.with_figure(figure)
    ground = clear(scene.board) & scene.board.seen
    ground[figure.body.slices] = False
    seen_from = np.zeros_like(ground)
    by_day = replace(scene, board=replace(scene.board, light=Light.BRIGHT))
    for square in figure.body.squares:
        if light_at(scene, square) is not Light.DARK:
            seen_from |= game.sight(scene if scene.board.light is Light.BRIGHT else by_day, square)
    places = [(enemy.side or "", enemy.body.squares) for enemy in view.enemies]
    mission = scene.mission
    places += [(s, mission.zones[z].squares) for s, z in mission.deploy.items() if s != figure.side]
    sides = (side for side, squares in places if any(seen_from[y, x] for x, y in squares))
    return Vantage(
        game.sight_of(scene, figure) & ground, seen_from & ground, [*dict.fromkeys(sides)]
    )
