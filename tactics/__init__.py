"""Exact cover, fields of fire and area fire on a grid.

The names in `__all__` are the whole public API. Every submodule is private.
"""

from tactics.api.sight import Scenario, SightLine, cone, exposure, field_of_fire, load, sight_line
from tactics.api.skirmish import Seat, Skirmish
from tactics.errors import RefusedError, TacticsError

__all__ = [
    "RefusedError",
    "Scenario",
    "Seat",
    "SightLine",
    "Skirmish",
    "TacticsError",
    "cone",
    "exposure",
    "field_of_fire",
    "load",
    "sight_line",
]
