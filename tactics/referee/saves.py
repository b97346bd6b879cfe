"""Saving a fight, and loading one by giving its orders again, so that no forgery is believed."""

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from tactics.engine.commands import ChangeFigures, PutFigure
from tactics.engine.skirmish.commands import Intervene
from tactics.errors import RefusedError, TacticsError
from tactics.formats import fight, orders, portraits
from tactics.formats.files import FileError, read_text, write_atomically
from tactics.i18n import _
from tactics.model.derived import derived
from tactics.model.portrait import Portrait
from tactics.model.scene import Options
from tactics.referee.history import Entry
from tactics.referee.referee import Referee
from tactics.referee.roles import GAME_MASTER, Role, call_in
from tactics.sight.exposure import Progress
from tactics.sight.field import speed_up

_WORTH_COMPILING = 500  # orders


@derived
def _record(entry: Entry) -> dict[str, Any]:
    by_game_master = entry.seat is None and entry.side is not None
    return orders.written(entry.order) | fight.Circumstances.written(
        by_game_master, entry.dice, entry.real_dice, entry.why
    )


def _portraits(referee: Referee) -> dict[str, Portrait]:
    figures = list(referee.scene.figures)
    for entry in referee.entries:
        match entry.order:
            case Intervene(PutFigure(figure)):
                figures.append(figure)
            case Intervene(ChangeFigures(put)):
                figures += put
    return {f.portrait.key: f.portrait for f in reversed(figures) if f.portrait}


def fight_text(referee: Referee, path: Path = Path("here"), *, copy: bool = False) -> str:
    saved = fight.SavedFight(
        referee.scene,
        referee.players,
        referee.fog,
        referee.seed,
        referee.rolled,
        referee.edition,
        [_record(entry) for entry in referee.entries],
        referee.began_free,
        portraits=_portraits(referee),
    )
    return fight.as_file(saved, path, copy=copy)


def save_fight(referee: Referee, path: Path, *, copy: bool = False) -> None:
    referee.record_undoing()
    write_atomically(path, fight_text(referee, path, copy=copy))


def _replay(referee: Referee, record: Mapping[str, Any], version: int) -> None:
    how, data = fight.Circumstances.split(record)
    if (
        version == 1
        and data.get("game_master") == "settings"
        and isinstance(data.get("options"), dict)
    ):
        data["options"] = orders.plain(Options()) | data["options"]  # it left out the defaults
    order = orders.read(data, partial(referee.view_for_orders, GAME_MASTER))
    # Format 1 names no seats: only the game master could have made a call.
    mastered = how.by or isinstance(order, Intervene) or (version == 1 and call_in(order))
    role = GAME_MASTER if mastered else Role(referee.side_of(order))
    entry = referee.submit(role, order, how.real_dice or None, how.reason, as_recorded=True)
    if (list(entry.dice), list(entry.real_dice)) != (how.dice, how.real_dice):
        raise TacticsError(_("the dice are not those that the seed gives."))


@contextmanager
def _without_sweeping() -> Iterator[None]:
    """A history is many small objects and no garbage; sweeping it as it grows takes a tenth."""
    sweeping = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if sweeping:
            gc.enable()


@_without_sweeping()
def read_fight(text: str, path: Path, progress: Progress | None = None) -> Referee:
    saved, place = fight.parse(text, path), ""
    if len(saved.orders) >= _WORTH_COMPILING:
        speed_up(saved.scene.board, wait=True)
    try:
        referee = Referee(
            saved.scene,
            saved.players,
            saved.seed,
            fog=saved.fog,
            edition=saved.edition,
            free=saved.free,
        )
        for number, record in enumerate(saved.orders, 1):
            place = _("order {number}").format(number=number)
            with portraits.holding(saved.portraits):
                _replay(referee, record, saved.version)
            if progress:
                progress(number, len(saved.orders))
        if referee.rolled != saved.rolled:
            raise TacticsError(_("the dice are not those that the seed gives."))
    except (RefusedError, orders.MalformedError) as error:
        raise FileError(path, place, f"{_('this order cannot have been given.')} {error}") from None
    except TacticsError as error:
        raise FileError(path, place, str(error)) from None
    return referee


def load_fight(path: Path, progress: Progress | None = None) -> Referee:
    return read_fight(read_text(path), path, progress)
