"""The tops of walls and the elevations of tokens, as heights here.

A wall with a bottom reaches the floor, or is left out if it begins above the eyes.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import groupby, pairwise

import numpy as np

from tactics.formats.foundry.draft import Draft
from tactics.formats.foundry.schema import FoundryWall
from tactics.model import limits
from tactics.model.board import Board, Wall, WallKind
from tactics.model.geometry import Body, between, snapped
from tactics.model.heights import MILLIMETRES

_LEAST = Fraction(1, MILLIMETRES)


def _millimetres(draft: Draft, height: float) -> int:
    metres = max(-limits.HEIGHT, min(limits.HEIGHT, height * draft.metres_per_unit))
    return round(metres * MILLIMETRES)


def top_m(draft: Draft, wall: FoundryWall) -> Fraction | None:
    """A top that is past the limit is as good as none."""
    if wall.rise is None or wall.rise * draft.metres_per_unit > limits.HEIGHT:
        return None
    return max(1, _millimetres(draft, wall.rise)) * _LEAST


def _lowered(wall: Wall, board: Board) -> Iterator[Wall]:
    """A top counts from the ground beside the wall, but must not rise or sink with a token."""
    assert wall.top_m
    (a, b), shares = wall.points, {0.0, 1.0}
    if wall.kind not in (WallKind.DOOR, WallKind.SECRET):
        for start, stop in zip(a, b, strict=True):
            lines = range(math.floor(min(start, stop)) + 1, math.ceil(max(start, stop)))
            shares.update((line - start) / (stop - start) for line in lines)
    runs = groupby(pairwise(sorted(shares)), lambda s: board.ground_by(between(a, b, sum(s) / 2)))
    for ground, run in runs:
        steps = list(run)
        ends = tuple(snapped(*between(a, b, share)) for share in (steps[0][0], steps[-1][1]))
        if ends[0] != ends[1]:
            top = min(Fraction(limits.HEIGHT), max(_LEAST, wall.top_m - ground))
            yield replace(wall, points=ends, top_m=top)


def raise_ground(draft: Draft, elevations: Mapping[Body, float]) -> None:
    """Nobody flies here, so each token gets ground at its own height."""
    survey = draft.survey
    ground = np.zeros(survey.terrain.shape, np.int32)
    for body, elevation in elevations.items():
        (x, y), height = body.at, _millimetres(draft, elevation)
        ground[y : y + body.size, x : x + body.size] = height
        draft.counts.update(raised=height > 0, sunk=height < 0)
    if not ground.any():
        return
    board, walls = Board(survey.terrain).with_ground(ground), list[Wall]()
    for wall in survey.walls:
        (left, right), (top, bottom) = (
            (max(0, math.ceil(min(values)) - 1), math.floor(max(values)) + 1)
            for values in zip(*wall.points, strict=True)
        )
        if wall.top_m and ground[top:bottom, left:right].any():
            for points in wall.segments:
                walls += _lowered(replace(wall, points=points), board)
        else:
            walls.append(wall)
    survey.ground, survey.walls = ground, walls
