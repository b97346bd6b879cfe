"""Orders as plain data: the one form for saved fights and for scripts.

The names and keys in these tables are the stored format, whatever becomes of the classes.
"""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import MISSING, dataclass, replace
from decimal import Decimal
from enum import Enum, StrEnum
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Any, TypeAlias

from pydantic import AfterValidator, PlainValidator, TypeAdapter, ValidationError, create_model

from tactics.engine import commands as edits
from tactics.engine.apply import edited
from tactics.engine.skirmish import commands, movement
from tactics.engine.skirmish.view import View
from tactics.formats import figures, portraits
from tactics.formats.schema import FigureTable, NamedWeapon
from tactics.formats.values import (
    At,
    Count,
    OneLine,
    Place,
    Switch,
    Table,
    Text,
    folded,
    number,
    pick,
)
from tactics.formats.values import one_of as word_of
from tactics.games import games, traits
from tactics.games.verdict import Call
from tactics.model import limits
from tactics.model.board import PROP_LOOKS, Lamp, Light, Wall, WallKind
from tactics.model.figure import Figure, Stance
from tactics.model.geometry import Point, centre, snapped
from tactics.model.scene import Options, Scene
from tactics.model.terrain import Terrain
from tactics.model.weapon import Weapon
from tactics.sight.line import Cover
from tactics.system.errors import TacticsError, shown
from tactics.system.i18n import _

Views: TypeAlias = Callable[[str | None], View]
"""For what an order leaves out: the view of the side to act, or in free play of one figure."""


class MalformedError(TacticsError):
    """What was given is no order at all."""


@dataclass(frozen=True)
class _Form:
    """How one class is written. A key whose field has a default may be left out."""

    kind: Any
    keys: Mapping[str, Any]

    def _default(self, key: str) -> object:
        field = self.kind.__dataclass_fields__[key]
        return field.default if field.default_factory is MISSING else field.default_factory()

    @cached_property
    def _table(self) -> type[Table]:
        usual = {key: ... if (d := self._default(key)) is MISSING else d for key in self.keys}
        fields: dict[str, Any] = {key: (kind, usual[key]) for key, kind in self.keys.items()}
        return create_model(self.kind.__name__, __base__=Table, **fields)

    def read(self, data: object) -> Any:
        return self.kind(**dict(self._table.model_validate(data)))

    def written(self, value: object) -> dict[str, Any]:
        values = ((key, getattr(value, key)) for key in self.keys)
        return {key: plain(item) for key, item in values if item != self._default(key)}


def _reading(read: Callable[[Any], object]) -> Any:
    return Annotated[Any, PlainValidator(read)]


def _many(kind: Any, into: Callable[[Any], object] = tuple) -> Any:
    return Annotated[list[kind], AfterValidator(into)]


def _metres(value: object) -> Fraction:
    """A number, or a fraction such as "5/2", which is how an exact length is written."""
    parts = re.fullmatch(r"(\d{1,80})/([1-9]\d{0,80})", value) if isinstance(value, str) else None
    length = Fraction(*map(int, parts.groups())) if parts else _DECIMAL.validate_python(value)
    if not _SHORTEST <= length <= _LONGEST:
        raise ValueError(_("{value} is not a length in metres.").format(value=shown(value)))
    return Fraction(length)


def _named(kinds: type[Terrain] | type[Light]) -> Any:
    names = {kind.key: kind for kind in kinds}
    return _reading(lambda value: names[pick(value, names)])


def _line(points: list[Point]) -> tuple[Point, ...]:
    if len(points) < 2 or any(a == b for a, b in pairwise(points)):
        raise ValueError(_("a wall needs at least two points."))
    return tuple(points)


def _spot(value: object) -> object:
    return _WALL.read(value) if isinstance(value, dict) else _SQUARE.validate_python(value)


def _weapon(table: Table) -> Weapon:
    values = table.model_dump()
    return Weapon.from_table(values.pop("name"), values)


def _lamp(value: object) -> object:
    """As in a scenario, it may be put on a square."""
    if isinstance(value, dict) and "at" in value and "point" not in value:
        value = dict(value)
        value["point"] = centre(_SQUARE.validate_python(value.pop("at")))
    return _LAMP.read(value)


_SHORTEST, _LONGEST = Fraction(1, 10**6), limits.METRES**2  # a house value can multiply a range
_DECIMAL: TypeAdapter[Decimal] = TypeAdapter(Annotated[Decimal, number(0, _LONGEST)])
_SQUARE: TypeAdapter[tuple[int, int]] = TypeAdapter(At)
_TEXT: TypeAdapter[str] = TypeAdapter(Text)
_Signed: Any = Annotated[int, number(-limits.VALUE, limits.VALUE, whole=True)]
_Length = _reading(_metres)
_Point: Any = Annotated[Place, AfterValidator(lambda point: snapped(*map(Fraction, point)))]
_WALL = _Form(
    Wall,
    {"points": _many(_Point, _line), "kind": Annotated[Any, word_of(WallKind)], "open": Switch},
)
_LAMP = _Form(Lamp, {"point": _Point, "radius_m": _Length, "glare": Switch})
_CALL = _Form(
    Call,
    {
        "situation": _Signed | None,
        "cover": Annotated[Cover, word_of(Cover)] | None,
        "struck": _many(Text, frozenset),
    },
)
_OPTIONS = _Form(
    Options,
    {
        "vacuum": Switch,
        "adjacent_shots": Switch,
        "situation": _Signed,
        "announce_edits": Switch,
        "muzzle_flash": Switch,
        "closed_sheets": Switch,
    },
)
_PARTS = {form.kind: form for form in (_WALL, _LAMP, _CALL)}
_Walls, _Call = _many(_reading(_WALL.read)), _reading(_CALL.read)
_Target = _reading(lambda value: value if isinstance(value, str) else _spot(value))
_DOOR = _Form(edits.UseDoor, {"spot": _reading(_spot)})
_FigureInFight = create_model(
    "FigureInFight", __base__=FigureTable, mark=(Text, ...), at=(At, ...), course=(At, (0, 0))
)
_Weapons = _many(Annotated[NamedWeapon, AfterValidator(_weapon)])
_Totals = _many(tuple[Text, Annotated[int, number(-(10**6), 10**6, whole=True)]])

ORDERS = {
    "deploy": _Form(commands.Deploy, {"mark": Text, "at": At}),
    "ready": _Form(commands.Ready, {}),
    "move": _Form(commands.Move, {"path": _many(At), "zigzag": Switch}),
    "fire": _Form(
        commands.Fire, {"shooter": Text, "target": _Target, "blind": Switch, "call": _Call}
    ),
    "area_fire": _Form(
        commands.AreaFire,
        {
            "shooter": Text,
            "aim": At,
            "length_m": _Length,
            "targets": _many(Text),
            "sustained": Switch,
            "call": _Call,
        },
    ),
    "strike": _Form(commands.Strike, {"target": Text}),
    "throw": _Form(commands.Throw, {"shooter": Text, "weapon": Text, "at": At}),
    "draw": _Form(commands.Draw, {"weapon": Text}),
    "reload": _Form(commands.Reload, {}),
    "stance": _Form(commands.ChangeStance, {"stance": Annotated[Stance, word_of(Stance)]}),
    "take_cover": _Form(commands.TakeCover, {}),
    "rise": _Form(commands.Rise, {}),
    "door": _DOOR,
    "watch": _Form(commands.Watch, {"aim": At, "length_m": _Length}),
    "end_turn": _Form(commands.EndTurn, {}),
    "concede": _Form(commands.Concede, {}),
}
EDITS = {
    "figure": _Form(edits.PutFigure, {"figure": _FigureInFight}),
    "remove": _Form(edits.RemoveFigure, {"mark": Text}),
    "figures": _Form(
        edits.ChangeFigures,
        {"put": _many(_FigureInFight), "remove": _many(Text), "weapons": _Weapons},
    ),
    "weapons": _Form(edits.ChangeWeapons, {"put": _Weapons, "remove": _many(Text)}),
    "clear_air": _Form(edits.ClearAir, {}),
    "begin_fight": _Form(commands.BeginFight, {"initiative": _Totals}),
    "end_fight": _Form(commands.EndFight, {}),
    "initiative": _Form(commands.SetInitiative, {"initiative": _Totals}),
    "delay": _Form(commands.Delay, {"after": Text}),
    "skip": _Form(commands.Skip, {"mark": Text}),
    "fresh_dice": _Form(commands.FreshDice, {}),
    "door": _DOOR,
    "reveal_door": _Form(edits.RevealDoor, {"spot": _reading(_spot)}),
    "hide_door": _Form(edits.HideDoor, {"spot": _reading(_spot)}),
    "paint": _Form(
        edits.Paint,
        {
            "squares": _many(At),
            "terrain": _named(Terrain),
            "look": Annotated[str, word_of(PROP_LOOKS)],
        },
    ),
    "walls": _Form(edits.ChangeWalls, {"remove": _Walls, "add": _Walls}),
    "lamps": _Form(edits.SetLamps, {"lamps": _many(_reading(_lamp))}),
    "settings": _Form(
        edits.Configure,
        {
            "title": OneLine,
            "rules": Annotated[str, word_of(games())],
            "light": _named(Light),
            "metres_per_square": _Length,
            "options": _reading(_OPTIONS.read),
        },
    ),
    "refresh": _Form(edits.Refresh, {}),
    "review": _Form(edits.Review, {"undone": Count}),
    "reseat": _Form(edits.Reseat, dict.fromkeys(("side", "player", "before"), OneLine)),
}


def plain(value: Any) -> Any:
    """Any part of an order, as JSON holds it."""
    match value:
        case Figure():
            sheet = {key: t.of(value) for key, t in traits().items()}
            sheet |= figures.kit_of(value)
            given = {key: plain(item) for key, item in sheet.items() if item is not None}
            return {"mark": value.mark, "at": list(value.at), **given, "course": list(value.course)}
        case Weapon():
            return {"name": value.name, **plain(figures.weapon_table(value))}
        case dict():
            return {key: plain(item) for key, item in value.items()}
        case list():
            return list(map(plain, value))
        case Enum():
            return value.value if isinstance(value, StrEnum) else value.name.lower()
        case Fraction():
            return str(value)
        case Decimal():
            return f"{value.normalize():f}"  # 6.0 and 6 are one speed
        case tuple() | frozenset():
            return [plain(item) for item in (value if isinstance(value, tuple) else sorted(value))]
        case Options():
            return dict(vars(value))  # in full, since what is left out stays as it is
    return _PARTS[type(value)].written(value) if type(value) in _PARTS else value


def written(order: commands.Order) -> dict[str, Any]:
    if isinstance(order, commands.Freely):
        return written(order.order) | {"mark": order.mark}
    key, forms, value = "do", ORDERS, object()
    value = order.edit if isinstance(order, commands.Intervene) else order
    if value is not order:
        key, forms = "game_master", EDITS
    name = next(name for name, form in forms.items() if form.kind is type(value))
    return {key: name, **forms[name].written(value)}


def _figure(scene: Scene, table: Table) -> Figure:
    values = table.model_dump(exclude_none=True)
    if key := values.pop("portrait", ""):
        values["portrait"] = portraits.known(key, scene.figures)
    return figures.dressed(scene, scene.stand_in(values["at"]), values)


def _as_it_stands(scene: Scene, settings: dict[str, Any]) -> dict[str, Any]:
    """What a change of settings does not name stays as it is."""
    board, options = scene.board, settings.get("options", {})
    now = {"title": scene.title, "rules": scene.rules, "light": plain(board.light)}
    now["metres_per_square"] = plain(board.metres_per_square)
    if isinstance(options, dict):
        options = plain(scene.options) | {folded(key): value for key, value in options.items()}
    return now | settings | {"options": options}


def _read(data: dict[str, Any], views: Views) -> commands.Order:
    if data == {"do": "end_turn"}:  # two orders in five; it needs no view, which is dear
        return commands.EndTurn()
    view = views(None)
    if "game_master" in data:
        form = EDITS[pick(data.pop("game_master"), EDITS)]
        edit = form.read(_as_it_stands(view.scene, data) if form.kind is edits.Configure else data)
        if isinstance(edit, edits.PutFigure):
            edit = edits.PutFigure(_figure(view.scene, vars(edit)["figure"]))
        if isinstance(edit, edits.ChangeFigures):
            armed = edited(view.scene, edits.ChangeWeapons(edit.weapons))
            edit = replace(edit, put=tuple(_figure(armed, table) for table in vars(edit)["put"]))
        return commands.Intervene(edit)
    if "do" not in data:
        raise ValueError(_("the key {key} is missing.").format(key=shown("do")))
    form, goal = ORDERS[name := pick(data.pop("do"), ORDERS)], None
    if "mark" in data and issubclass(form.kind, commands.Move | commands.Deed):
        mark = _TEXT.validate_python(data.pop("mark"))
        deed = _read({"do": name, **data}, lambda _mark: views(mark))
        assert isinstance(deed, commands.Move | commands.Deed)
        return commands.Freely(mark, deed)
    if "weapon" in form.keys and isinstance(data.get("weapon"), str):
        data["weapon"] = pick(data["weapon"], view.scene.weapons)
    if "shooter" in form.keys:
        data.setdefault("shooter", view.active.mark if view.active else "")
    if form.kind is commands.Move and "to" in data:
        if "path" in data:
            raise ValueError(_("give either to or path."))
        goal, data["path"] = _SQUARE.validate_python(data.pop("to")), []
    order: commands.Order = form.read(data)
    if goal and isinstance(order, commands.Move):
        return commands.Move(movement.way_to(view, goal, zigzag=order.zigzag), order.zigzag)
    return order


def as_json(value: object) -> Any:
    """A script may use tuples, fractions and numpy's numbers. Raises MalformedError."""
    try:
        text = json.dumps(
            value, default=lambda v: str(v) if isinstance(v, Fraction | Decimal) else v.tolist()
        )
        return json.loads(text)
    except (AttributeError, TypeError, ValueError, RecursionError):
        raise MalformedError(_("it holds something other than plain data.")) from None


def fault_in(error: ValueError) -> MalformedError:
    if not isinstance(error, ValidationError):
        return MalformedError(str(error))
    first = error.errors()[0]
    keys = [str(key) for key in first["loc"] if isinstance(key, str)]
    if first["type"] == "missing":
        return MalformedError(_("the key {key} is missing.").format(key=shown(keys[-1])))
    cause = first.get("ctx", {}).get("error") or _("this must be a list, in [square brackets].")
    return MalformedError(": ".join([*keys, str(cause)]))


def read(data: object, views: Views) -> commands.Order:
    """Raises MalformedError."""
    if not isinstance(data, dict):
        raise MalformedError(_("{value} is not a table of keys.").format(value=shown(data)))
    try:
        return _read(dict(data), views)
    except ValueError as error:
        raise fault_in(error) from None
