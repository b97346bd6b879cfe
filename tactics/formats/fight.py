"""The file of a saved fight: its scenario, its seed, and every order with its dice."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from unicodedata import is_normalized

from tactics.engine.skirmish.report import Why
from tactics.formats import naming, pictures, portraits
from tactics.formats.files import FileError
from tactics.formats.load import open_text
from tactics.formats.save import as_text, tables
from tactics.i18n import _
from tactics.model.derived import derived
from tactics.model.house import House
from tactics.model.named import Named
from tactics.model.portrait import Portrait
from tactics.model.scene import Scene

SUFFIX = ".fight"
FORMAT = 2


@dataclass(frozen=True)
class SavedFight:
    scene: Scene
    players: Mapping[str, str]
    fog: bool
    seed: int
    rolled: int
    orders: Sequence[Mapping[str, Any]]
    free: bool = False  # it began with free play
    portraits: Mapping[str, Portrait] = field(default_factory=dict)  # all, by their keys


def circumstances(
    mastered: bool, dice: Sequence[int], real_dice: Sequence[int | None], why: Why | None
) -> dict[str, Any]:
    """What stands beside an order: who gave it, the dice, and a computer player's reason."""
    values = {
        "by": "game_master" if mastered else None,
        "real_dice": list(real_dice),
        "dice": list(dice),
        "why": why and [why.key, dict(why.facts)],
    }
    return {key: value for key, value in values.items() if value}


@derived
def _scenario(scene: Scene) -> list[str]:
    """With every house value and weapon spelt out, so that tuning them breaks no save."""
    values = {key: table for key, table in scene.house.tables.items() if key != "weapons"}
    whole = replace(
        scene, house=House(values), own_weapons=scene.weapons, expectations=(), claims=()
    )
    return as_text(tables(whole)).split("\n")


def _checksum(data: Mapping[str, Any]) -> str:
    content = {key: value for key, value in data.items() if key != "checksum"}
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def _line(value: object) -> str:
    """Escaped if reading a text file would tidy it, which would break the checksum."""
    plain = json.dumps(value, ensure_ascii=False)
    return plain if plain.isprintable() and is_normalized("NFC", plain) else json.dumps(value)


def taken_along(scene: Scene, path: Path) -> list[Named]:
    """The files that a fight would hold, or bring beside it. It always holds its board."""
    copied = pictures.needs_a_copy(scene.board.backdrop, path)
    return [each for each in scene.files if each.use != "picture" or copied]


def _album(saved: SavedFight, path: Path, *, copy: bool) -> dict[str, str]:
    """Held in the file, but for those from outside that nobody was asked about."""
    allowed = set(taken_along(saved.scene, path) if copy else ())
    return {
        key: portraits.referred_to(each, path)
        if each.unread or (each.outside and allowed.isdisjoint(each.named))
        else portraits.held(each)
        for key, each in saved.portraits.items()
    }


def as_file(saved: SavedFight, path: Path, *, copy: bool = False) -> str:
    """With `copy`, the picture is put beside the file."""
    scenario = _scenario(saved.scene)
    if reference := pictures.named_in(saved.scene, path, copy=copy):
        picture = as_text({"map": {"picture": reference}}).strip()
        at = scenario.index("[map]")
        scenario = [*scenario[:at], *picture.split("\n"), *scenario[at + 1 :]]
    data: dict[str, Any] = {
        "fight": FORMAT,
        "edition": 3,
        "players": dict(saved.players),
        "fog": saved.fog,
        "free": saved.free,
        "seed": saved.seed,
        "rolled": saved.rolled,
        "scenario": naming.with_record("\n".join(scenario), saved.scene, path).split("\n"),
        "orders": list(saved.orders),
    }
    if saved.portraits:
        data["portraits"] = _album(saved, path, copy=copy)
    data["checksum"] = _checksum(data)

    def written(value: object) -> str:
        if not (isinstance(value, list) and value):
            return _line(value)
        return "[\n" + ",\n".join(f"  {_line(item)}" for item in value) + "\n]"

    return "{\n" + ",\n".join(f'"{key}": {written(value)}' for key, value in data.items()) + "\n}\n"


def parse(text: str, path: Path) -> dict[str, Any]:
    not_a_save = FileError(path, "", _("this is not a saved fight."))
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        if '"fight"' not in text[:200]:
            raise not_a_save from None
        place = _("line {line}").format(line=error.lineno)
        raise FileError(path, place, _("the save is cut off or damaged here.")) from None
    except (RecursionError, ValueError):
        raise not_a_save from None
    if not isinstance(data, dict) or not isinstance(data.get("fight"), int):
        raise not_a_save
    if data["fight"] > FORMAT:
        cause = _("format {found} is from a newer tactics; this one reads up to {known}.")
        raise FileError(path, "", cause.format(found=data["fight"], known=FORMAT))
    if data.get("checksum") != _checksum(data):
        raise FileError(path, "", _("the save has been altered: its checksum does not match."))
    return data


def scene_in(
    lines: Sequence[str], held: Mapping[str, str], path: Path
) -> tuple[Scene, Mapping[str, Portrait]]:
    """The scene that a saved fight began with, and all its portraits by their keys."""
    with naming.opening(path):
        album = portraits.Reader(path).album(held)
    with portraits.holding(album):
        scene = open_text("\n".join(lines), path, kind="fight").scene
    named = (*scene.named, *(file for each in album.values() for file in each.named))
    return replace(scene, named=named), album
