"""Saving a fight, and loading one by giving its orders again, so that no forgery is believed."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tactics.engine.commands import ChangeFigures, PutFigure
from tactics.engine.skirmish.commands import Intervene
from tactics.formats import fight, orders
from tactics.formats.files import read_text, write_atomically
from tactics.model.derived import derived
from tactics.model.portrait import Portrait
from tactics.referee import old_fights
from tactics.referee.history import Entry
from tactics.referee.referee import Referee
from tactics.sight.exposure import Progress


@derived
def _record(entry: Entry) -> dict[str, Any]:
    by_game_master = entry.seat is None and entry.side is not None
    return orders.written(entry.order) | fight.circumstances(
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
        [_record(entry) for entry in referee.entries],
        referee.began_free,
        portraits=_portraits(referee),
    )
    return fight.as_file(saved, path, copy=copy)


def save_fight(referee: Referee, path: Path, *, copy: bool = False) -> None:
    referee.record_undoing()
    write_atomically(path, fight_text(referee, path, copy=copy), "fight", referee.scene.read_from)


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
    with old_fights.played(fight.parse(text, path), path, progress) as referee:
        return referee


def load_fight(path: Path, progress: Progress | None = None) -> Referee:
    return read_fight(read_text(path), path, progress)
