"""A campaign: maps that each keep their own record, and a party that travels between them."""

import hashlib
import secrets
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from threading import RLock
from typing import Any

from tactics.engine.commands import ChangeFigures, Occasion
from tactics.engine.placing import leader
from tactics.engine.skirmish.commands import BeginFight, EndFight, Intervene
from tactics.engine.skirmish.setup import opposed
from tactics.engine.travel import (
    Rest,
    Travellers,
    entered,
    left_behind,
    rested,
    returning,
)
from tactics.formats import campaign_file, naming, roster
from tactics.formats.campaign_file import (
    MAPS,
    SUFFIX,
    CampaignContents,
    CampaignMap,
    transaction,
)
from tactics.formats.files import FileError, free_name, same_file, unwritable
from tactics.model.character import Character
from tactics.model.figure import Figure
from tactics.model.geometry import Square
from tactics.model.scene import Scene
from tactics.model.text import without_controls
from tactics.referee.campaign_maps import before_leaving, current_map, map_in, stored_map
from tactics.referee.referee import HUMAN, Referee
from tactics.referee.roles import GAME_MASTER
from tactics.system import folders, window_locks
from tactics.system.errors import TacticsError, shown
from tactics.system.i18n import _
from tactics.system.jobs import Progress
from tactics.system.settings import data_folder

_FOLDER, _RESERVE = "campaigns", "reserve"
_TITLE = 80  # characters


def _tidy(title: str) -> str:
    return " ".join(without_controls(title.encode(errors="replace").decode()).split())[:_TITLE]


def _tag(path: Path) -> str:
    """By its place, since a copy may be open beside it."""
    return hashlib.sha256(bytes(naming.real(path))).hexdigest()[:16]


def at_hand(referee: Referee) -> list[Figure]:
    """Whoever can travel: those on the map, the fallen too, and those who have left by an exit."""
    now, then = referee.view(GAME_MASTER), referee.view(GAME_MASTER, referee.settled)
    out = now.escaped[len(then.escaped) :]
    return [*now.scene.figures, *(f for f in out if f.mark not in now.scene.by_mark)]


def travellers(referee: Referee, marks: Collection[str]) -> Travellers:
    able = {figure.mark: figure for figure in at_hand(referee)}
    if unknown := set(marks) - able.keys():
        raise TacticsError(_("{mark} is not on this map.").format(mark=shown(min(unknown))))
    if not marks:
        raise TacticsError(_("Choose who goes."))
    going = [figure for mark, figure in able.items() if mark in marks]
    return Travellers.leaving(referee.view(GAME_MASTER).scene, going)


def _at_peace(referee: Referee) -> None:
    if not referee.free:
        referee.submit(GAME_MASTER, Intervene(EndFight()))


def take_rest(referee: Referee, marks: Collection[str], rest: Rest) -> None:
    """The game master's edit, which can be taken back. A fight that is decided ends with it."""
    if referee.result:
        _at_peace(referee)
    resting = [f for f in referee.view(GAME_MASTER).scene.figures if f.mark in marks]
    if changed := tuple(new for old in resting if (new := rested(old, rest)) != old):
        referee.command(ChangeFigures(changed, occasion=Occasion.REST))


@dataclass(frozen=True, eq=False)
class Stay:
    """The party's time on one map. It is the `keeper` of that map's referee."""

    campaign: "Campaign"
    copy: bool  # whether files from outside the map's folder may be held

    @property
    def path(self) -> Path:
        return self.campaign.path

    @property
    def tag(self) -> str:
        return _tag(self.path)

    def keep(self, referee: Referee) -> None:
        self.campaign.save(referee)


def campaign_of(referee: Referee) -> "Campaign | None":
    return referee.keeper.campaign if isinstance(referee.keeper, Stay) else None


def _new_map(referee: Referee, number: int) -> CampaignMap:
    unnamed = _("Map {number}").format(number=number + 1)
    return CampaignMap(title=_tidy(referee.scene.title) or unnamed)


class Campaign:
    """An open one. Each method writes in one step, or raises TacticsError and changes nothing.

    `referee` plays the map that the party is on, and an `Autosaver` of it writes here.
    """

    def __init__(
        self, path: Path, contents: CampaignContents, referee: Referee, *, copy: bool = False
    ) -> None:
        self.path, self.contents, self._lock = path.absolute(), contents, RLock()
        self._take_up(referee, copy=copy)

    @classmethod
    def begin(
        cls,
        referee: Referee,
        title: str = "",
        path: Path | None = None,
        *,
        copy: bool = False,
        state: Mapping[str, Any] | None = None,
        reserve: Mapping[str, Character] | None = None,
    ) -> "Campaign":
        """With this fight as its first map; in the data folder, unless it is given a path."""
        about = _new_map(referee, 0)
        title = _tidy(title) or about.title
        if path is None:
            try:
                folder = folders.data(_FOLDER)
            except OSError as error:
                raise unwritable(data_folder() / _FOLDER, error) from None
            path = free_name(folder, folders.file_name(title), SUFFIX, lambda _path: False)
        about, parts = stored_map(referee, path, about, 0, copy=copy)
        key, seed = secrets.token_hex(8), referee.seed
        contents = CampaignContents(
            id=key, title=title, seed=seed, maps=(about,), state=dict(state or {})
        )
        campaign_file.create(path, parts | _reserve(reserve, path), contents)
        return cls(path, contents, referee, copy=copy)

    @classmethod
    def open(cls, path: Path, progress: Progress | None = None) -> "Campaign":
        """It reads only the map that the party is on."""
        contents = _contents_if_free(path)
        return cls(path, contents, current_map(path, contents, progress))

    @classmethod
    def salvage(cls, path: Path, number: int) -> "Campaign":
        """The way back that a DamagedMapError names. The damaged map stays in the file."""
        contents = _contents_if_free(path)
        campaign = cls(path, contents, referee := before_leaving(path, contents, number))
        campaign._go(number, referee, {}, {}, copy=False)
        return campaign

    @property
    def damage(self) -> str:
        """What its map had to be opened without."""
        lost = self.maps[self.here].picture and not self.referee.scene.board.backdrop
        return _("The picture of this map is damaged, and is left out.") if lost else ""

    def _take_up(self, referee: Referee, *, copy: bool) -> None:
        self.referee, self._stay = referee, Stay(self, copy)
        referee.keeper = self._stay

    @property
    def title(self) -> str:
        return self.contents.title

    @property
    def maps(self) -> tuple[CampaignMap, ...]:
        """In the order of their first visits. A map's number is its place here."""
        return self.contents.maps

    @property
    def here(self) -> int:
        return self.contents.here

    @property
    def state(self) -> Mapping[str, Any]:
        return self.contents.state

    def reserve(self) -> Mapping[str, Character]:
        """Characters that the campaign keeps apart from any map, by their keys."""
        with transaction(self.path) as parts:
            text = parts[_RESERVE].decode(errors="replace") if _RESERVE in parts else None
        rules = self.referee.scene.rules
        return roster.parse(text, self.path, rules).characters if text else {}

    def visited(self, number: int) -> Referee:
        """A map as it was left, to look at. Nothing that is done to it is kept."""
        return map_in(self.path, self.contents, number)

    def _write(self, fights: Mapping[int, Referee], parts: dict[str, bytes], **new: Any) -> None:
        """`fights` have their `Stay` as keeper, and `new` are values for the contents."""
        maps = list(new.pop("maps", self.maps))
        for number, referee in fights.items():
            copy = isinstance(referee.keeper, Stay) and referee.keeper.copy
            maps[number], more = stored_map(referee, self.path, maps[number], number, copy=copy)
            parts |= more
        old = self.contents
        contents = CampaignContents.model_validate(
            dict(old) | new | {"maps": tuple(maps), "revision": old.revision + 1}
        )
        with transaction(self.path, writing=True) as file:
            if file.contents() != old:
                cause = _("it has been changed elsewhere since it was opened; open it again.")
                raise FileError(self.path, "", cause)
            file.put(parts, contents)
        self.contents = contents

    def save(self, referee: Referee | None = None) -> None:
        """An autosave gives its own copy of the referee, and may come after the party has gone."""
        with self._lock:
            if referee is None:
                self.remember(self.state)
            elif referee.keeper is self._stay:
                self._write({self.here: referee}, {})

    def rename(self, title: str) -> None:
        if not (title := _tidy(title)):
            raise TacticsError(_("A campaign needs a name."))
        with self._lock:
            self._write({}, {}, title=title)

    def remember(
        self, state: Mapping[str, Any], reserve: Mapping[str, Character] | None = None
    ) -> None:
        """With the map as it stands. `state` is plain JSON; a `reserve` replaces the old one."""
        with self._lock:
            self._write({self.here: self.referee}, _reserve(reserve, self.path), state=dict(state))
            self._take_up(self.referee, copy=self._stay.copy)  # or an older autosave might follow

    def copy_to(self, path: Path) -> None:
        """The whole campaign as it stands, as one file that needs no other."""
        if same_file(path, self.path):
            raise FileError(path, "", _("this is the file being read; choose another name."))
        with self._lock:
            self.save()
            with transaction(self.path) as parts:
                parts.write_copy(path)

    def go_on_with(self, branch: Referee) -> None:
        """This map's fight, taken up at an earlier point, counts from now on."""
        if len(branch.entries) < self.referee.settled:
            raise TacticsError(_("The party has travelled since; that cannot be taken back."))
        branch.settled = self.referee.settled
        self._go(self.here, branch, {}, {}, copy=self._stay.copy)

    def _go(
        self,
        number: int,
        referee: Referee,
        others: Mapping[int, Referee],
        parts: dict[str, bytes],
        *,
        copy: bool,
        **new: Any,
    ) -> Referee:
        if number >= MAPS:
            raise TacticsError(_("A campaign has at most {limit} maps.").format(limit=MAPS))
        with self._lock:
            referee.keeper = Stay(self, copy)
            try:
                self._write({**others, number: referee}, parts, here=number, **new)
            finally:
                referee.keeper = None
            self._take_up(referee, copy=copy)
        return referee

    def move_on(
        self,
        referee: Referee,
        state: Mapping[str, Any],
        reserve: Mapping[str, Character] | None = None,
    ) -> Referee:
        """To a fight that has its figures already. The old map stays just as it is."""
        number, parts = len(self.maps), _reserve(reserve, self.path)
        maps, old = (*self.maps, _new_map(referee, number)), {self.here: self.referee}
        return self._go(number, referee, old, parts, copy=False, maps=maps, state=dict(state))

    def _departure(self, marks: Collection[str]) -> tuple[Travellers, Referee, list[CampaignMap]]:
        """The party, the map without it, and the list of maps that says where it left."""
        party, left = travellers(self.referee, marks), self.referee.branch(None)
        if self._stay.copy:  # their portraits are the campaign's own by now
            party = replace(party, figures=tuple(map(_with_own_portrait, party.figures)))
        able, left.keeper = at_hand(self.referee), self._stay
        when = {"left_after": len(left.entries), "left_in": self.contents.revision + 1}
        _at_peace(left)
        there = left.view(GAME_MASTER).scene.by_mark
        if going := tuple(f.mark for f in party.figures if f.mark in there):
            left.command(ChangeFigures(remove=going, occasion=Occasion.DEPARTURE))
        out = [f for f in able if f.mark not in there and f.mark not in marks]
        sides = {figure.side for figure in party.figures if figure.side}
        if (back := left_behind(left.view(GAME_MASTER).scene, out, sides)).put:
            left.command(back)
        maps = list(self.maps)
        maps[self.here] = maps[self.here].model_copy(
            update={"left_at": leader(party.figures).at, **when}
        )
        return party, left, maps

    def _seated(self, referee: Referee, party: Travellers, players: Mapping[str, str]) -> None:
        """The party keeps its players. A new side is played as the party's enemies were."""
        old, own = self.referee.players, {figure.side for figure in party.figures}
        others = next((who for side, who in old.items() if side not in own), HUMAN)
        known = old | referee.players | {s: old[s] for s in own if s and s in old} | dict(players)
        referee.players = {side: known.get(side, others) for side in referee.sides}
        referee.mastered = self.referee.mastered

    def travel(
        self,
        marks: Collection[str],
        scene: Scene,
        *,
        at: Square | None = None,
        instead_of: str | None = None,
        free: bool = True,
        players: Mapping[str, str] | None = None,
        fog: bool | None = None,
        seed: int | None = None,
        title: str = "",
        copy: bool = False,
    ) -> Referee:
        """Take figures to a new map, as `entered` places them. With no enemy there, play is free.

        `title` is for a map that has none. With `copy`, its files from outside are held too.
        """
        party, left, maps = self._departure(marks)
        scene = entered(scene, party, at, instead_of)
        scene = replace(scene, title=scene.title or _tidy(title))
        fog = scene.mission.fog if fog is None else fog
        seed = secrets.randbits(32) if seed is None else seed
        referee = Referee(scene, {}, seed, fog=fog, free=free or not opposed(scene))
        self._seated(referee, party, players or {})
        maps.append(_new_map(referee, number := len(maps)))
        gone = {self.here: left}
        return self._go(
            number, referee, gone, {}, copy=copy, maps=maps, party=_marks(party.figures)
        )

    def go_back(
        self, marks: Collection[str], number: int, *, at: Square | None = None, free: bool = True
    ) -> Referee:
        """Take figures to a map as it was left: to where the party left it, unless `at` says."""
        if number == self.here or not 0 <= number < len(self.maps):
            raise TacticsError(_("The party can only go back to a map that it has left."))
        (party, left, maps), referee = self._departure(marks), self.visited(number)
        _at_peace(referee)
        edit = returning(referee.view(GAME_MASTER).scene, party, at or maps[number].left_at)
        referee.command(replace(edit, occasion=Occasion.RETURN))
        referee.settled = len(referee.entries)
        if not free and opposed(referee.view(GAME_MASTER).scene):
            referee.submit(GAME_MASTER, Intervene(BeginFight()))
        self._seated(referee, party, {})
        gone, come = {self.here: left}, _marks(edit.put[-len(party.figures) :])
        return self._go(number, referee, gone, {}, copy=False, maps=maps, party=come)


def _marks(figures: Sequence[Figure]) -> tuple[str, ...]:
    return tuple(figure.mark for figure in figures)


def _with_own_portrait(figure: Figure) -> Figure:
    return replace(figure, portrait=figure.portrait and replace(figure.portrait, outside=False))


def _reserve(characters: Mapping[str, Character] | None, path: Path) -> dict[str, bytes]:
    if characters is None:
        return {}
    return {_RESERVE: roster.shared_text(characters, path).encode(errors="replace")}


def read_contents(path: Path) -> CampaignContents:
    """Without reading any map. Raises FileError."""
    with transaction(path) as parts:
        return parts.contents()


def _contents_if_free(path: Path) -> CampaignContents:
    contents = read_contents(path)
    if window_locks.is_elsewhere(_tag(path)):
        raise FileError(path, "", _("it is open in another window."))
    return contents


def campaigns() -> list[Path]:
    """Those in the data folder, the latest first, without any that another window has open."""
    found = {}
    with suppress(OSError):
        for path in (data_folder() / _FOLDER).glob(f"*{SUFFIX}"):
            with suppress(OSError):
                found[path] = path.stat().st_mtime
    free = (path for path in found if not window_locks.is_elsewhere(_tag(path)))
    return sorted(free, key=lambda path: -found[path])
