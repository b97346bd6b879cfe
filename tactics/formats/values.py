"""Checks on the values in a typed file, as forgiving as they can be without guessing."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Any
from unicodedata import normalize

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    StrictBool,
    ValidationError,
    model_validator,
)

from tactics.model import limits
from tactics.model.dice import Roll
from tactics.model.figure import Trait
from tactics.model.text import without_controls
from tactics.system.errors import TacticsError, shown, suggestion
from tactics.system.i18n import _


def folded(word: str) -> str:
    """A key or keyword, however it was capitalised or spaced."""
    return re.sub(r"[\s-]+", "_", normalize("NFKC", word).strip().casefold())


def spelling(table: Mapping[str, Any], key: str) -> str:
    return next((typed for typed in table if folded(typed) == key), key)


class BadValueError(TacticsError, ValueError):
    """Bad input that pydantic, too, takes for a value that fails its check."""


class BadKeyError(BadValueError):
    def __init__(self, key: str, cause: str) -> None:
        super().__init__(cause)
        self.key = key


def _number(value: object) -> Decimal:
    if isinstance(value, str) and re.fullmatch(r"\s*[-+−]?\d{1,15}([.,]\d{1,30})?\s*", value):
        if re.fullmatch(r"\D*[1-9]\d{0,2},\d{3}\s*", value):
            cause = _("{value} is ambiguous; write a decimal point and no thousands mark.")
            raise ValueError(cause.format(value=shown(value)))
        value = Decimal(value.replace(",", ".").replace("−", "-"))
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal):
        raise ValueError(_("{value} is not a number.").format(value=_typed(value)))
    number = Decimal(repr(value) if isinstance(value, float) else value)
    if not number.is_finite() or not -50 <= number.adjusted() <= 50:
        raise ValueError(_("{value} is not a number that can be used.").format(value=shown(number)))
    return number


def _typed(value: object) -> str:
    if isinstance(value, list | dict):
        return _("a list") if isinstance(value, list) else _("a table")
    return str(value).lower() if isinstance(value, bool) else shown(value)


def check_between(value: int | Decimal, low: float | Decimal, high: float) -> None:
    if not low <= value <= high:
        cause = _("{value} is not between {low} and {high}.")
        raise BadValueError(cause.format(value=value, low=low, high=high))


def _bounded(value: object, low: float | Decimal, high: float, *, whole: bool) -> int | Decimal:
    check_between(found := _number(value), low, high)
    if whole and found != int(found):
        raise ValueError(_("{value} is not a whole number.").format(value=found))
    return int(found) if whole else found


def number(low: float | Decimal, high: float, *, whole: bool = False) -> BeforeValidator:
    return BeforeValidator(lambda value: _bounded(value, low, high, whole=whole))


def check_height(metres: Decimal, lowest: int | Decimal) -> None:
    check_between(metres, lowest, limits.HEIGHT)
    if metres != round(metres, 3):
        raise BadValueError(_("{value} is finer than a millimetre.").format(value=metres))


def height_in(value: object, lowest: int | Decimal) -> Decimal:
    check_height(metres := _number(value), lowest)
    return metres


def height_from(lowest: int | Decimal) -> BeforeValidator:
    return BeforeValidator(lambda value: height_in(value, lowest))


def pick(value: object, known: Iterable[str]) -> str:
    words = list(known)
    for word in words:
        if word == value:
            return word
    for word in words:
        if isinstance(value, str) and folded(word) == folded(value):
            return word
    if len(words) > 10:
        hint = suggestion(str(value), words)
        cause = _("{value} is not known. {hint}")
        raise BadValueError(cause.format(value=_typed(value), hint=hint))
    cause = _("{value} is not one of: {known}.")
    raise BadValueError(cause.format(value=_typed(value), known=", ".join(words)))


def one_of(known: Iterable[str]) -> BeforeValidator:
    """Given an enum, it yields the member."""
    words = tuple(known)
    return BeforeValidator(lambda value: pick(value, words))


def _text(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise ValueError(_("{value} is not text in quotes.").format(value=_typed(value)))
    return str(value)


def _line(value: object) -> str:
    text = " ".join(without_controls(_text(value)).replace("\ufeff", "").split())
    text = text.strip("\u200b\u2060 ")  # from pasting; they mean something only between letters
    if len(text) > 1000:
        raise ValueError(_("this text is over the limit of 1,000 characters."))
    return text


def _switch(value: object) -> object:
    words = {"true": True, "yes": True, "false": False, "no": False}
    value = words.get(folded(value), value) if isinstance(value, str) else value
    if not isinstance(value, bool):
        raise ValueError(_("{value} is neither true nor false.").format(value=_typed(value)))
    return value


def _pair(value: object) -> Iterable[object]:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise ValueError(_("this must be two numbers, as in [3, 4]."))
    return value


def _listed(value: object) -> object:
    return [value] if isinstance(value, str | dict) else value


def _who(value: Any) -> Any:
    if not isinstance(value, list):
        return _line(value)
    return tuple(_bounded(part, -limits.VALUE, limits.VALUE, whole=True) for part in _pair(value))


def at_least_two(points: list[Any]) -> list[Any]:
    if len(points) < 2:
        raise ValueError(_("a wall needs at least two points."))
    return points


Text = Annotated[str, BeforeValidator(_text)]
OneLine = Annotated[str, BeforeValidator(_line)]
Switch = Annotated[StrictBool, BeforeValidator(_switch)]
Signed = Annotated[int, number(-limits.VALUE, limits.VALUE, whole=True)]
Count = Annotated[int, number(0, limits.VALUE, whole=True)]
Positive = Annotated[int, number(1, limits.VALUE, whole=True)]
Metres = Annotated[Decimal, number(Decimal("0.001"), limits.METRES)]
Tall = Annotated[Decimal, height_from(Decimal("0.001"))]
Portion = Annotated[Decimal, number(0, 1)]
_Coordinate = Annotated[Decimal, number(-limits.COORDINATE, limits.COORDINATE)]
At = Annotated[tuple[Signed, Signed], BeforeValidator(_pair)]
Size = Annotated[tuple[Positive, Positive], BeforeValidator(_pair)]
Place = Annotated[tuple[_Coordinate, _Coordinate], BeforeValidator(_pair)]
Who = Annotated[Any, BeforeValidator(_who)]
Listed = BeforeValidator(_listed)
DiceText = Annotated[str, BeforeValidator(lambda value: str(Roll.parse(_text(value))))]


def type_of(trait: Trait[Any]) -> Any:
    if issubclass(trait.kind, StrEnum):
        return Annotated[trait.kind, one_of(trait.kind)]
    if trait.key == "height_m":
        return Tall
    whole = Annotated[int, number(trait.low, trait.high, whole=True)]
    return {bool: Switch, int: whole, Decimal: Metres, str: OneLine}[trait.kind]


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, value: object) -> object:
        if not isinstance(value, dict):
            raise ValueError(_("{value} is not a table of keys.").format(value=_typed(value)))
        known = [field.alias or name for name, field in cls.model_fields.items()]
        table = {}
        for key, item in value.items():
            name = key if key in known else folded(key)
            if name not in known:
                cause = _("the key {key} is not known. {hint}")
                hint = suggestion(key, known)
                raise BadKeyError(key, cause.format(key=shown(key), hint=hint))
            if name in table:
                raise BadKeyError(key, _("the key {key} is given twice.").format(key=shown(key)))
            table[name] = item
        return table


def first_fault(errors: ValidationError) -> tuple[list[str | int], str]:
    """The keys that lead to the first thing that is wrong in a `Table`, and the cause."""
    error = errors.errors()[0]
    keys = [key for key in error["loc"] if key != "[key]"]
    if problem := error.get("ctx", {}).get("error"):
        return [*keys, problem.key] if isinstance(problem, BadKeyError) else keys, str(problem)
    if error["type"] == "missing":
        return keys[:-1], _("the key {key} is missing.").format(key=shown(keys[-1]))
    if error["type"] == "dict_type":
        return keys, _("this must be a table of keys.")
    return keys, _("this must be a list, in [square brackets].")
