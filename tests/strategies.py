"""Boards for property tests. They shrink towards a small, empty board without thin walls.

Each is read from one string of bytes, in which lower means simpler. Given a draw for each choice,
hypothesis spends half of its few examples on near copies of earlier ones, and takes longer.
"""

import math
import os
import struct
from dataclasses import replace
from fractions import Fraction

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from tactics.model.board import Lamp, Light
from tests import reference
from tests.boards import built, free_squares

# TACTICS_BOARDS=50 tries fifty times as many boards, which is worth doing after a change to sight.
TIMES = int(os.environ.get("TACTICS_BOARDS", "1"))
_GRAINS = (0, 1, 2, 4, 256)


def examples(count):
    """The same ones on every run, however busy the machine is."""
    return settings(
        max_examples=count * TIMES + 1,  # the first is always the empty board
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=[HealthCheck.too_slow],
    )


def _bytes(count):
    return st.binary(min_size=count, max_size=count)


def _picker(raw):
    """A function that reads the next two bytes as one of some options; zeros give the first."""
    numbers = (n for (n,) in struct.iter_unpack(">H", raw))
    return lambda options: options[next(numbers) * len(options) >> 16]


def _polylines(pick, width, height, grain, most):
    lines, steps = [], sorted(range(-2 * grain, 2 * grain + 1), key=abs)
    for _ in range(most):
        points = [(pick(range(width * grain + 1)), pick(range(height * grain + 1)))]
        for dx, dy in [(pick(steps), pick(steps)) for _ in range(3)][: pick((1, 2, 3))]:
            if dx or dy:
                points.append((points[-1][0] + dx, points[-1][1] + dy))
        if len(points) > 1:
            lines.append([(x / grain, y / grain) for x, y in points])
    return lines[: pick(range(1, most + 1))]


def _ground(pick, glyphs, grains):
    width, height, grain = pick(range(4, 10)), pick(range(4, 9)), pick(grains)
    kinds = ("." * len(glyphs) * pick((9, 4, 2) if not grain else (99, 6, 3))) + glyphs
    # As many picks whatever the size, so that a smaller board keeps what lay in its corner.
    rows = ["".join(pick(kinds) for _ in range(9))[:width] for _ in range(8)][:height]
    ground = reference.Ground(rows, *(_polylines(pick, width, height, grain, n) for n in (4, 3)))
    free = free_squares(ground)
    figures = [free.pop(pick(range(len(free)))) for _ in range(min(3, len(free)))]
    return ground._replace(figures=figures)


def grounds(glyphs="##+&=%", grains=_GRAINS):
    """Thin walls have their points on multiples of 1 / grain; a grain of 0 gives none."""
    found = _bytes(300).map(lambda raw: _ground(_picker(raw), glyphs, grains))
    return found.filter(lambda ground: len(ground.figures) == 3)


def _night(raw):
    pick = _picker(raw)
    found = built(_ground(pick, "##+=%****:~", _GRAINS))
    board, scale = found.board, Fraction(pick(["1", "0.7", "12"]))

    def lamp():
        x, y = pick(range(board.width)), pick(range(board.height))
        dx, dy = pick([(0.5, 0.5), (0.5, 0.5), (0, 0), (0, 0.5), (0.25, 0.875)])
        return Lamp((x + dx, y + dy), pick((1, 2, 3)) * scale, pick((False, True)))

    light = pick([Light.DARK, Light.DARK, Light.DIM, Light.BRIGHT])
    board = board.changed(light=light, lamps=(lamp(), lamp()), metres_per_square=scale)
    return replace(found, board=board)


def nights():
    """A scene with everything in it: smoke, lamps, low cover, figures and a scale."""
    return _bytes(330).map(_night).filter(lambda scene: scene.figures)


def _near_miss(raw):
    *places, kind, along, dx, dy = (n / 65535 for n in struct.unpack(">10H", raw))
    a, b, start = ((1 + 8 * x, 1 + 8 * y) for x, y in zip(places[::2], places[1::2], strict=True))
    share = (0, 1, along, along / 200)[int(kind * 3.99)]
    offsets = ((2 * dx - 1) * 0.017, (2 * dy - 1) * 0.017)
    end = tuple(p + share * (q - p) + d for p, q, d in zip(a, b, offsets, strict=True))
    return [line for line in ([a, b], [start, end]) if math.dist(*line) > 0.05]  # or it rounds away


def near_misses(count):
    """Up to `count` pairs of walls on 10 × 10 squares. The second ends very near the first."""

    def pairs(raw):
        found = (_near_miss(raw[n : n + 20]) for n in range(0, len(raw), 20))
        return [lines for lines in found if len(lines) == 2]

    return _bytes(20 * count).map(pairs)
