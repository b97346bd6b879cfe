"""Where a figure is meant to stand when somebody points at the board."""

import math

from tactics.model.geometry import Body, Point, Square, square_at


def footprints(point: Point, figure: Body) -> list[Square]:
    """Each top left square that covers the point: the best centred first, then the nearest."""
    (x, y), size = square_at(point), figure.size
    return sorted(
        Body((x - size + 1, y - size + 1), size).squares,
        key=lambda at: (
            round(math.dist(Body(at, size).middle, point), 1),
            math.dist(at, figure.at),
        ),
    )
