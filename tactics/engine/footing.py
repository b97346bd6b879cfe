"""Where a figure of some size can stand, and which steps it can take from there."""

import numpy as np

from tactics.model.board import Board, Mask
from tactics.model.derived import derived
from tactics.model.geometry import STEPS, Body, Square
from tactics.model.terrain import WALKABLE
from tactics.sight.directions import Array
from tactics.sight.index import can_stand, standable
from tactics.sight.nearby import steps_met


def _shifted(values: Array, dx: int, dy: int) -> Array:
    """For each square, the value so far from it; nothing beyond the map."""
    (height, width), rim = values.shape, max(abs(dx), abs(dy))
    return np.pad(values, rim)[rim + dy : rim + dy + height, rim + dx : rim + dx + width]


def _single_steps(board: Board) -> Array:
    ground = WALKABLE[board.terrain]
    beside = {step: _shifted(ground, *step) for step in (*STEPS, (0, 0))}
    allowed = np.array([ground & beside[x, y] & beside[x, 0] & beside[0, y] for x, y in STEPS])
    if board.unseen:
        allowed &= [_shifted(board.seen, *step) for step in STEPS]
    allowed &= ~steps_met(board)
    return np.packbits(allowed, axis=0, bitorder="little").squeeze(0)


@derived
def _known(board: Board) -> dict[int, tuple[Mask, bytes]]:
    return {}


def _for_size(board: Board, size: int) -> tuple[Mask, bytes]:
    known = _known(board)
    if size in known:
        return known[size]
    if size == 1:
        return known.setdefault(1, (standable(board), _single_steps(board).tobytes()))
    single = np.frombuffer(exits(board), np.uint8).reshape(board.terrain.shape)
    body, room, steps = Body((0, 0), size), standable(board).copy(), single.copy()
    for x, y in body.squares:
        inward = sum(1 << n for n, (dx, dy) in enumerate(STEPS) if body.holds((x + dx, y + dy)))
        own = _shifted(single, x, y)
        room &= _shifted(standable(board), x, y) & (own & inward == inward)
        steps &= own
    landing = np.packbits([room & _shifted(room, *step) for step in STEPS], 0, "little")[0]
    return known.setdefault(size, (room, (steps & landing).tobytes()))


def exits(board: Board, size: int = 1) -> bytes:
    """For each square, row by row, a bit for each of STEPS that is allowed from it."""
    return _for_size(board, size)[1]


def room(board: Board, size: int) -> Mask:
    """The squares on which a figure of this size can have its top left one."""
    return standable(board) if size == 1 else _for_size(board, size)[0]


def fits(board: Board, body: Body) -> bool:
    return board.holds(body.at) and bool(room(board, body.size)[body.at[1], body.at[0]])


def misfit(board: Board, body: Body) -> Square | None:
    """The first square that cannot be stood on or that a thin wall parts from its neighbour."""
    if fits(board, body):
        return None
    if barred := [square for square in body.squares if not can_stand(board, square)]:
        return barred[0]
    steps = exits(board)
    return next(
        (x + dx, y + dy)
        for n, (dx, dy) in enumerate(STEPS)
        for x, y in body.squares
        if body.holds((x + dx, y + dy)) and not steps[y * board.width + x] >> n & 1
    )
