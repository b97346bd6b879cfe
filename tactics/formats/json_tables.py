"""Other programs' JSON, checked against a model, with one clear message for the first fault."""

import json
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from tactics.formats.files import FileError
from tactics.formats.survey import SEGMENTS
from tactics.model import limits
from tactics.system.errors import shown
from tactics.system.i18n import _

Number = Annotated[float, Field(ge=-1e9, le=1e9)]
T = TypeVar("T")
Items = Annotated[list[T], Field(fail_fast=True)]
_MOST_TABLES = 8 * limits.SEGMENTS  # counted first, as parsing many more would take gigabytes


class Loose(BaseModel):
    """Keys are in any case, null is as good as absent, and unknown keys are not ours to judge."""

    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _tidied(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {key.lower(): value for key, value in data.items() if value is not None}


M = TypeVar("M", bound=Loose)


def parsed(text: str, path: Path) -> object:
    if text.count("{") + text.count("[") > _MOST_TABLES or text.count(",") > 4 * _MOST_TABLES:
        raise SEGMENTS.error(path)
    return loaded(text, path)


def loaded(text: str, path: Path) -> object:
    """For a reader that has checked the size by limits of its own."""
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        place = _("line {line}").format(line=error.lineno)
        cause = _("this is not valid JSON ({problem}); the file may be cut off.")
        raise FileError(path, place, cause.format(problem=error.msg)) from None
    except (RecursionError, ValueError):
        raise FileError(path, "", _("its values are too long or too deeply nested.")) from None


def checked(model: type[M], data: object, path: Path) -> M:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
    keys = (f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in fault["loc"])
    value, kind = fault["input"], fault["type"]
    if kind == "missing":
        cause = _("this value is missing.")
    elif kind in ("model_type", "dataclass_type"):
        cause = _("this must be a table of keys, in {braces}.")
    elif kind in ("list_type", "tuple_type"):
        cause = _("this must be a list, in [square brackets].")
    else:
        what = _("a list or table") if isinstance(value, list | dict) else shown(value)
        cause = _("{value} cannot stand here.")
        if kind.startswith(("float", "finite")):
            cause = _("{value} is not a number.")
        elif kind.startswith("int"):
            cause = _("{value} is not a whole number.")
        elif kind.startswith(("greater", "less")):
            cause = _("{value} is out of range.")
        elif kind == "too_long":
            cause = _("this list is too long.")
        cause = cause.format(value=what)
    raise FileError(path, "".join(keys).lstrip("."), cause)
