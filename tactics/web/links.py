"""The links of a table, and where their secrets are kept: in the user's own data folder."""

import hashlib
import hmac
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from tactics.formats.files import read_bytes, unwritable, write_atomically
from tactics.referee.referee import Referee
from tactics.system.errors import TacticsError
from tactics.system.settings import data_folder
from tactics.web import addresses

Kind = Literal["seat", "screen"]
USUAL_PORT = 8642
_TABLES, _FIGHTS = 100, 200  # that are remembered, and of each table


class Link(BaseModel):
    model_config = ConfigDict(frozen=True)

    secret: Annotated[str, Field(pattern=r"^[\w-]{22}$")]
    kind: Kind
    side: str
    marks: frozenset[str] | None = None  # None: the whole side


class _Stored(BaseModel):
    table: Literal[1]  # the version of the format
    port: Annotated[int, Field(ge=0, le=65535)] = USUAL_PORT
    fights: list[str] = []
    links: tuple[Link, ...] = ()
    scales: dict[str, Annotated[float, Field(gt=0, allow_inf_nan=False)]] = {}  # by secret
    public: Annotated[str, AfterValidator(lambda url: url and addresses.tunnel(url))] = ""


def _key(referee: Referee) -> str:
    """The same for every save of one fight, so that the save itself need hold nothing."""
    scene = referee.scene
    facts = referee.seed, scene.title, scene.board.terrain.shape, sorted(scene.by_mark)
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:24]


def _files() -> list[Path]:
    """Latest first."""
    try:
        found = (data_folder() / "tables").glob("*.json")
        return sorted(found, key=lambda path: -path.stat().st_mtime)
    except OSError:
        return []


class Links:
    """Those that were last used with this fight, or else none yet."""

    def __init__(self, referee: Referee | None = None) -> None:
        self._path = data_folder() / "tables" / f"{secrets.token_hex(8)}.json"
        self._stored, self.resumed = _Stored(table=1), False
        self.problem = ""  # why the last change is not on disk
        for path in _files() if referee else ():
            with suppress(TacticsError, ValueError):
                stored = _Stored.model_validate_json(read_bytes(path))
                if referee and _key(referee) in stored.fights:
                    self._path, self._stored, self.resumed = path, stored, True
                    break

    @property
    def all(self) -> tuple[Link, ...]:
        return self._stored.links

    @property
    def port(self) -> int:
        return self._stored.port

    @property
    def public(self) -> str:
        return self._stored.public

    def find(self, secret: str) -> Link | None:
        given = secret.encode(errors="replace")
        return next((k for k in self.all if hmac.compare_digest(k.secret.encode(), given)), None)

    def add(self, kind: Kind, side: str, marks: frozenset[str] | None = None) -> Link:
        link = Link(secret=secrets.token_urlsafe(16), kind=kind, side=side, marks=marks)
        self._change(links=(*self.all, link))
        return link

    def whole(self, kind: Kind, side: str) -> Link:
        """The link for all of a side, which is made if there is none."""
        found = (k for k in self.all if (k.kind, k.side, k.marks) == (kind, side, None))
        return next(found, None) or self.add(kind, side)

    def withdraw(self, link: Link) -> None:
        self._change(links=tuple(each for each in self.all if each != link))

    def scale(self, link: Link) -> float | None:
        return self._stored.scales.get(link.secret)

    def scaled(self, link: Link, scale: float | None) -> None:
        if scale != self.scale(link):
            scales = {each: self.scale(each) for each in self.all} | {link: scale}
            self._change(scales={each.secret: value for each, value in scales.items() if value})

    def listening(self, port: int, public: str) -> None:
        self._change(port=port, public=public)

    def used_for(self, referee: Referee) -> None:
        if (key := _key(referee)) not in self._stored.fights:
            self._change(fights=[*self._stored.fights[-_FIGHTS:], key])

    def _change(self, **values: object) -> None:
        self._stored, self.problem = self._stored.model_copy(update=values), ""
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(self._path, self._stored.model_dump_json(indent=1))
            self._path.chmod(0o600)
            for old in _files()[_TABLES:]:
                old.unlink(missing_ok=True)
        except TacticsError as error:
            self.problem = str(error)
        except OSError as error:
            self.problem = str(unwritable(self._path, error))
