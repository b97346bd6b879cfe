"""Tokens, as figures on squares that they can stand on.

A token with no room is moved up to two squares, or made smaller, or else left out.
"""

import math
from decimal import Decimal
from itertools import product

from tactics.engine.footing import fits
from tactics.formats.foundry.draft import Draft
from tactics.formats.foundry.lights import radius_m, reach_m
from tactics.formats.foundry.schema import FoundryGlow, FoundryToken, TokenSight
from tactics.formats.grid import is_mark
from tactics.model import limits
from tactics.model.board import Board
from tactics.model.geometry import Body, Square, centre, snapped
from tactics.model.scene import marks
from tactics.model.text import one_line
from tactics.sight.nearby import walls_between

_SIDES = {1: "blue", -1: "red"}


def _room(draft: Draft, board: Board, token: FoundryToken, taken: set[Square]) -> Body | None:
    """As large and as near as can be, and never through a wall."""
    x, y = draft.at(token.x, token.y)
    middle = x + token.width / 2, y + token.height / 2
    wanted = max(1, min(limits.FIGURE_SQUARES, round(max(token.width, token.height))))
    for size in range(wanted, 0, -1) if draft.inside(middle) else ():
        left, top = (math.floor(n - size / 2 + 0.5) for n in middle)
        for dx, dy in sorted(product(range(-2, 3), repeat=2), key=lambda d: math.hypot(*d)):
            body = Body((left + dx, top + dy), size)
            if not (fits(board, body) and taken.isdisjoint(body.squares)):
                continue
            home, end = snapped(*middle), centre(body.at)
            crossed = walls_between(board, home, end) if board.walls and home != end else []
            if not (dx or dy) or all(wall.open for wall in crossed):
                draft.counts.update(moved=bool(dx or dy))
                draft.counts["size"] += not token.width == token.height == size
                return body
    return None


def _statuses(token: FoundryToken) -> set[str]:
    """Those of a token that is linked to an actor are not in the scene."""
    effects = [each for each in (token.delta or token.actordata).effects if not each.disabled]
    return {name for each in effects for name in (*each.statuses, each.flags.core.statusid) if name}


def _count_senses(draft: Draft, token: FoundryToken) -> None:
    reach = max(token.brightsight, token.dimsight)
    sight = token.sight or TokenSight(enabled=token.vision, range=reach, angle=token.sightangle)
    if sight.enabled:
        draft.counts["senses"] += sight.range > 0 or bool(token.detectionmodes)
        draft.counts["facing"] += 0 < sight.angle < 360


def _keys(draft: Draft, token: FoundryToken) -> dict[str, object]:
    old = FoundryGlow(bright=token.brightlight, dim=token.dimlight, angle=token.lightangle)
    reach, statuses = reach_m(draft, token.light or old), _statuses(token)
    more = statuses - {"invisible", "prone"} or token.effects or token.overlayeffect
    draft.counts.update(status=bool(more), tall=token.depth != 1)
    _count_senses(draft, token)
    return {
        "side": _SIDES.get(token.disposition),
        "hidden": token.hidden,
        "invisible": "invisible" in statuses,
        "stance": "prone" in statuses and "prone",
        "lamp_m": reach and Decimal(max(1, round(radius_m(reach) * 100))) / 100,
    }


def add_tokens(draft: Draft, tokens: list[FoundryToken]) -> dict[Body, float]:
    """Gives the elevation of each that found room."""
    survey, taken, elevations = draft.survey, set[Square](), {}
    board = Board(survey.terrain, tuple(survey.walls))
    for token in tokens:
        if (body := _room(draft, board, token, taken)) is None:
            draft.counts["lost"] += 1
            continue
        taken.update(body.squares)
        elevations[body] = token.elevation
        name = one_line(token.name)
        mark = name[:1].upper()
        if not is_mark(mark) or mark in survey.marks:
            mark = next(each for each in marks() if each not in survey.marks)
        keys = {"name": name, "squares": body.size} | _keys(draft, token)
        survey.marks[mark] = body.at
        survey.figures[mark] = {key: value for key, value in keys.items() if value}
    return elevations
