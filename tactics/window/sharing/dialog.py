"""The sharing dialog: where the table listens, its links, and how its screens are steered."""

from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Protocol

import pygame
import segno

from tactics.engine.secrecy import for_players
from tactics.model.figure import Figure
from tactics.picture import palette
from tactics.referee.referee import HUMAN
from tactics.system.errors import TacticsError
from tactics.system.i18n import _, ngettext
from tactics.web import addresses
from tactics.web.links import Kind, Link
from tactics.window.board.screen import BoardScreen
from tactics.window.preparation.screen import ScenarioScreen
from tactics.window.sharing import forms
from tactics.window.sharing.exhibit import OnShow
from tactics.window.sharing.table import Mode, WindowHost
from tactics.window.skirmish.screen import SkirmishScreen
from tactics.window.toolkit.actions import Action, key_of, one_of
from tactics.window.toolkit.canvas import Column
from tactics.window.toolkit.dialogs import Dialog, Message, reporting, to_clipboard
from tactics.window.toolkit.rows import draw_row
from tactics.window.toolkit.shell import Screen, Shell
from tactics.window.toolkit.widgets import Widgets
from tactics.words import names

_KINDS: tuple[Kind, ...] = ("seat", "screen")
_LIST, _CODE = 320, 300


class Owner(Protocol):
    shell: Shell
    exhibit: OnShow
    withheld: bool
    offered: set[tuple[Kind, str]]

    @property
    def screen(self) -> Screen: ...
    @property
    def board(self) -> BoardScreen | None: ...
    @property
    def fight(self) -> SkirmishScreen | None: ...
    def stop(self) -> None: ...
    def ask_about_files(self) -> None: ...


@dataclass(frozen=True)
class Place:
    """A row of the list. It stays when its link is renewed."""

    kind: Kind
    side: str
    marks: frozenset[str] | None = None

    @property
    def id(self) -> str:
        return ":".join([self.kind, self.side, *sorted(self.marks or ())])


@lru_cache(maxsize=4)
def _code(url: str, room: int) -> pygame.Surface:
    """With whole pixels to a module, and the white border that a camera needs."""
    rows = list(segno.make(url, error="m", micro=False).matrix_iter(border=4))
    shades = bytes(0 if dark else 255 for row in rows for dark in row for _channel in "RGB")
    small = pygame.image.frombytes(shades, (len(rows), len(rows)), "RGB")
    return pygame.transform.scale_by(small, max(1, room // len(rows)))


class ShareDialog(Dialog):
    halts = False

    def __init__(self, owner: Owner, table: WindowHost) -> None:
        super().__init__(owner.shell, _("Share the table"))
        self._owner, self.table = owner, table
        self._secrets = False  # players look at this dialog, for their codes
        self._list()

    def _sides(self) -> tuple[str, ...]:
        owner = self._owner
        board, fight = owner.board, owner.fight
        if fight and fight is not owner.screen:
            return tuple(fight.seating.people)
        if fight:
            return fight.referee.sides
        return (
            board.scene.sides if isinstance(board, ScenarioScreen) else ()
        )  # a class has one board

    @property
    def _unlisted(self) -> set[str]:
        """The sides that the players have not met."""
        board, fight = self._owner.board, self._owner.fight
        if self._secrets or board is None:
            return set()
        known = for_players(board.scene)
        if fight:
            known = fight.referee.view(fight.role if fight.viewer else fight.audience).scene
        return set(self._sides()).difference(known.sides)

    def _list(self) -> None:
        offered, unlisted = self._owner.offered, self._unlisted
        sides = [side for side in self._sides() if side not in unlisted]
        self._whole = [Place(kind, side) for side in sides for kind in _KINDS]
        self._whole = self._whole or [Place("screen", "")]
        for place in self._whole:
            if (place.kind, place.side) not in offered:
                offered.add((place.kind, place.side))
                self.table.links.whole(place.kind, place.side)
        self.place, self._moved = self._whole[0], False

    def _switch_secrets(self) -> None:
        self._secrets = not self._secrets
        self._list()

    @property
    def places(self) -> list[Place]:
        """With those of earlier boards, whose links still work."""
        unlisted = self._unlisted
        linked = (Place(k.kind, k.side, k.marks) for k in self.table.links.all)
        every = [p for p in dict.fromkeys([*self._whole, *linked]) if p.side not in unlisted]
        sides = [place.side for place in every]
        return sorted(every, key=lambda place: (sides.index(place.side), place.kind == "screen"))

    def link_of(self, place: Place) -> Link | None:
        return next(
            (k for k in self.table.links.all if Place(k.kind, k.side, k.marks) == place), None
        )

    def _figures(self, side: str) -> list[Figure]:
        """Only those that the window's eyes know of."""
        board, fight = self._owner.board, self._owner.fight
        known = board.scene.figures if board and not (fight and fight.seating.veiled) else ()
        return [figure for figure in known if figure.side == side]

    def _name(self, place: Place) -> str:
        if place.marks is None:
            return _("Seat") if place.kind == "seat" else _("Screen")
        held = [f.label for f in self._figures(place.side) if f.mark in place.marks]
        count = len(place.marks)
        if len(held) == count:
            return _("Seat for {who}").format(who=names.listed(held))
        return ngettext("Seat for {n} figure", "Seat for {n} figures", count).format(n=count)

    def _presence(self, link: Link | None) -> str:
        if link is None:
            return _("withdrawn")
        if count := self.table.connected(link):
            if self.table.steering_of(link).frozen:
                return _("frozen")
            return ngettext("{n} connected", "{n} connected", count).format(n=count)
        return _("away") if link in self.table.taken else _("not connected")

    def _move(self, **values: object) -> None:
        try:
            self.table.move(replace(self.table.at, **values))  # type: ignore[arg-type]
        except TacticsError as error:
            raise TacticsError(names.capital(str(error))) from None

    def _keep_here(self) -> None:
        with reporting(self.shell, _("The table cannot be shared")):
            if self.table.at.name != addresses.LOOPBACK:
                self._move(name=addresses.LOOPBACK)

    def ask_about_network(self) -> None:
        shell = self.shell
        if found := addresses.local_network():
            shell.ask(forms.network_form(shell, found, lambda name: self._move(name=name)))
        else:
            text = _("This machine is on no network. Join the one that the phones are on.")
            shell.ask(Message(shell, _("The table cannot be shared"), text))

    def _ask_about_port(self) -> None:
        def chosen(port: int, public: str) -> None:
            self._move(port=port, public=public)

        self.shell.ask(
            forms.port_form(self.shell, self.table.web.port, self.table.at.public, chosen)
        )

    def _pick(self, place: Place) -> None:
        self.place, self._moved = place, True

    def _make(self, place: Place) -> None:
        if self.link_of(place) is None:
            self.table.links.add(place.kind, place.side, place.marks)
        self._pick(place)

    def _add_seat(self) -> None:
        side = self.place.side

        def chosen(marks: frozenset[str]) -> None:
            self._make(Place("seat", side, marks))

        self.shell.ask(forms.seat_form(self.shell, self._figures(side), chosen))

    def _copy(self, link: Link) -> None:
        to_clipboard(self.shell, self.table.url(link), _("The link is copied."))

    def actions(self) -> list[Action]:
        secrets = _("List hidden sides")
        return [
            Action("secrets", secrets, self._switch_secrets, on=self._secrets),
            Action("stop", _("Stop sharing"), self.closing(self._owner.stop)),
            Action("ok", _("Close"), self.close, "return escape f6"),
        ]

    def handle(self, event: pygame.Event) -> None:
        key, places = key_of(event) if event.type == pygame.KEYDOWN else "", self.places
        if key in ("up", "down") and self.place in places:
            self._pick(
                places[(places.index(self.place) + (1 if key == "down" else -1)) % len(places)]
            )
        elif key == "ctrl+c" and (link := self.link_of(self.place)):
            self._copy(link)

    def draw(self, ui: Widgets) -> None:
        body = self.box(ui, 1040, 520)
        if self.place not in self.places:
            self.place = self._whole[0]
        column = Column(body)
        self._draw_reach(ui, column)
        self._draw_hold(ui, column)
        rest = column.take(body.bottom - column.y)
        self._draw_list(ui, rest.move_to(width=_LIST))
        detail = rest.move_to(width=rest.width - _LIST - 20).move_to(right=rest.right)
        ui.plate(detail, palette.BACKDROP, 10)
        self._draw_link(ui, detail.inflate(-32, -28))
        self.footer(ui, body)

    def _draw_reach(self, ui: Widgets, column: Column) -> None:
        at = self.table.at
        here = at.name == addresses.LOOPBACK
        row = [
            Action("here", _("This machine only"), self._keep_here, on=here),
            Action("network", _("Local network…"), self.ask_about_network, on=not here),
            Action("port", _("Port and tunnel…"), self._ask_about_port, on=bool(at.public)),
        ]
        ui.choices(row, column.take(34, 8))
        notes = [] if here else [forms.plain_http()]
        if at.public:
            text = _("The links lead through your tunnel, which must end at {address}.")
            notes.append(text.format(address=self.table.web.base(at.name)))
        usual = _("The links open on this machine only. For phones, choose the local network.")
        ui.paragraph(" ".join(notes) or usual, column, 13, palette.MUTED, 10)
        if problem := self.table.links.problem:
            text = _("The links will not outlast this window: {cause}").format(cause=problem)
            ui.paragraph(text, column, 13, palette.BLOCKED, 10)

    def _draw_hold(self, ui: Widgets, column: Column) -> None:
        """Why the pages do not show the board, and the way to make them."""
        owner, exhibit = self._owner, self._owner.exhibit
        if owner.withheld:
            text = _("The pages wait, because this scene has files from outside its folder.")
            action = Action("files", _("Decide…"), owner.ask_about_files)
        elif exhibit.secret(owner.screen):
            shown = exhibit.unveiled is owner.screen
            text = _("Preparing would give this map away, so the pages wait until play begins.")
            text = _("The pages show the whole map, without fog.") if shown else text
            switch = partial(setattr, exhibit, "unveiled", None if shown else owner.screen)
            action = Action("unveil", _("Show the whole map"), switch, on=shown)
        else:
            return
        row = column.take(30, 10)
        ui.text(text, row.midleft, 13, palette.ACCENT, width=row.width - 210)
        ui.button(action, row.move_to(width=200).move_to(right=row.right))

    def _draw_list(self, ui: Widgets, rect: pygame.Rect) -> None:
        room, side, board = rect.move_to(height=rect.height - 42), None, self._owner.board
        with ui.scrolling("links", room) as column:
            top = column.y
            for place in self.places:
                if side != place.side:
                    side, row = place.side, column.take(26, 2)
                    ink = palette.side_colour(board.scene, side) if board else palette.MUTED
                    ui.plate(pygame.Rect(row.x, row.centery - 6, 4, 12), ink, 2)
                    at = row.move(12, 0).midleft
                    ui.text(_title(side), at, 14, bold=True, width=row.width - 12)
                row, link = column.take(32, 4), self.link_of(place)
                if self._moved and place == self.place:
                    ui.reveal("links", room, row.top - top - 28, row.bottom - top)
                    self._moved = False
                pick, on = partial(self._pick, place), place == self.place
                icon = "figure" if place.kind == "seat" else "present"
                ink = palette.FREE if link and self.table.connected(link) else palette.MUTED
                action = Action(place.id, self._name(place), pick, icon=icon, on=on)
                draw_row(ui, action, row, self._presence(link), detail_ink=ink)
        able = bool(self._figures(self.place.side))
        why_not = "" if able else _("The window shows no figure of this side.")
        label = _("A seat for some figures")
        add = Action("add_seat", label, self._add_seat, "", "plus", able, why_not=why_not)
        ui.button(add, rect.move_to(height=34).move_to(bottom=rect.bottom))

    def _draw_link(self, ui: Widgets, rect: pygame.Rect) -> None:
        place, table, column = self.place, self.table, Column(rect)
        title = f"{_title(place.side)} · {self._name(place)}"
        ui.text(title, column.take(24, 8).midleft, 17, bold=True, width=rect.width)
        if (link := self.link_of(place)) is None:
            ui.paragraph(
                _("This link is withdrawn, and opens nothing."), column, 14, palette.MUTED, 12
            )
            make = Action("make", _("Make a new link"), partial(self._make, place))
            ui.button(make, column.take(36).move_to(width=_CODE), "primary")
            return
        size = min(_CODE, rect.bottom - column.y - 44)
        square = column.take(size).move_to(width=size)
        ui.plate(square, palette.WHITE, 8)
        ui.image(_code(table.url(link), ui.px(size - 6)), square.center)
        row = rect.move_to(height=34).move_to(bottom=rect.bottom)
        ui.text(table.url(link), row.midleft, 14, palette.COOL, width=row.width - 130)
        copy = Action("copy", _("Copy"), partial(self._copy, link))
        ui.button(copy, row.move_to(width=120).move_to(right=row.right))
        side = Column(pygame.Rect(square.right + 18, square.y, rect.width - size - 18, 0))
        (self._draw_seat if link.kind == "seat" else self._draw_steering)(ui, side, link)
        ends = [
            Action("renew", _("New link"), partial(table.renew, link), "", "reload"),
            Action("withdraw", _("Withdraw"), partial(table.withdraw, link), "", "close"),
        ]
        ui.choices(ends, pygame.Rect(side.x, square.bottom - 30, side.width, 30))

    def _draw_seat(self, ui: Widgets, column: Column, link: Link) -> None:
        fight, table = self._owner.fight, self.table
        text = _("Scan the code with a phone, or send the link. Whoever has it plays this seat.")
        ui.paragraph(text, column, 14, gap=12)
        if fight is None:
            ui.paragraph(_("Until play begins, a seat only watches."), column, 13, palette.MUTED)
        elif link.side in fight.referee.computers:
            ui.paragraph(_("The computer plays this side."), column, 13, palette.ACCENT)
            give = partial(fight.seating.assign, {link.side: HUMAN})
            if fight is self._owner.screen:
                ui.button(Action("person", _("Let a person play it"), give), column.take(30))
        elif link in table.taken and not table.connected(link):
            ui.paragraph(_("The fight waits for this player."), column, 13, palette.ACCENT)
            back = partial(table.taken.discard, link)
            ui.button(Action("take_back", _("Play it in this window"), back), column.take(30))

    def _draw_steering(self, ui: Widgets, column: Column, link: Link) -> None:
        table, board, now = self.table, self._owner.board, self.table.steering_of(link)
        text = _("For a television or projector. It has no controls.")
        ui.paragraph(text, column, 13, palette.MUTED, 8)
        modes: dict[Mode, str] = {
            "auto": _("Follow the action"),
            "follow": _("Follow my view"),
            "once": _("Show my view once"),
        }

        def direct(mode: Mode) -> None:
            table.direct(link, mode, board.view if board else None)

        ui.grid(one_of("steer", modes, table.mode(link), direct), column, height=29)
        column.y += 8

        def scaled(scale: float | None) -> None:
            table.adjust(link, scale=scale)

        def ask() -> None:
            self.shell.ask(forms.scale_form(self.shell, now.scale, scaled))

        freeze = partial(table.adjust, link, frozen=not now.frozen)
        scale = f"{names.decimal(now.scale)} px" if now.scale else f"{_('Scale')}…"
        row = [
            Action("freeze", _("Freeze"), freeze, "", "pause", on=now.frozen),
            Action("scale", scale, ask, "", "ruler", on=bool(now.scale)),
        ]
        ui.choices(row, column.take(30))


def _title(side: str) -> str:
    return names.side_title(side) if side else _("Everybody")
