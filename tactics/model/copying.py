"""`dataclasses.replace` at a fifth of its cost, for the values that a fight copies at every step.

It runs no `__post_init__`, so it is not for a `Board`.
"""

from typing import TYPE_CHECKING

__all__ = ["replace"]

if TYPE_CHECKING:
    from dataclasses import replace  # so that mypy checks the names and types of the changes
else:

    def replace(value, /, **changes):
        values, new = value.__dict__.copy(), object.__new__(type(value))
        # Whatever it got after its fields is a cache, which the changes would make stale.
        for _cache in range(len(values) - len(value.__dataclass_fields__)):
            values.popitem()
        values.update(changes)
        object.__setattr__(new, "__dict__", values)
        return new
