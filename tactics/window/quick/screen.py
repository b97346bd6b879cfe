"""The map, the mission and the squads of a quick fight, with all that can be chosen."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pygame

from tactics.formats.load import Opened, remembered_game
from tactics.games import games
from tactics.generate import quick
from tactics.generate.generate import KINDS, recipe
from tactics.generate.markets import Squad
from tactics.generate.quick import Choices, Offer
from tactics.model.character import Character
from tactics.picture import palette
from tactics.referee.referee import Referee
from tactics.system import folders
from tactics.system.errors import TacticsError
from tactics.system.i18n import _, ngettext
from tactics.system.jobs import Job
from tactics.window.board.thumbnail import draw_thumbnail
from tactics.window.quick.creature_shop import shop_of
from tactics.window.quick.preview import draw_squad
from tactics.window.quick.roster_picker import RosterPicker
from tactics.window.skirmish.setup import PLAYERS, player_options
from tactics.window.toolkit.actions import Action, one_of
from tactics.window.toolkit.canvas import Column, split
from tactics.window.toolkit.dialogs import Choose, to_clipboard
from tactics.window.toolkit.shell import Screen, Shell
from tactics.window.toolkit.widgets import Widgets
from tactics.words import fights, names

_TYPING = 0.5  # seconds after the last key until a typed seed counts
_PANEL = 390
_ROLES: dict[str, dict[str, Any]] = {
    "blue": {"side": "blue", "siege": False},
    "red": {"side": "red", "siege": False},
    "attacker": {"side": "blue", "siege": True},
    "defender": {"side": "red", "siege": True},
}


class QuickScreen(Screen):
    """It keeps the choices of the `last` one, but not its map."""

    tab = "skirmishes"

    def __init__(self, shell: Shell, last: "QuickScreen | None" = None) -> None:
        self.shell, seed = shell, quick.new_seed()
        fresh = Choices(seed, rules=remembered_game())
        self.choices: Choices = replace(last.choices, seed=seed) if last else fresh
        self.brought: tuple[Character, ...] = last.brought if last else ()
        self.match: bool = last.match if last else True
        self.offer: Offer | None = None
        self.text, self.problem = quick.written(self.choices), ""
        self._job: Job[Offer] | None = None
        self._asked: object = None
        self._typed_for: float | None = None  # seconds since a key that does not count yet
        self._eager = False  # the fight is to begin as soon as there is one
        self.advance(0)

    @property
    def title(self) -> str:
        return _("Quick fight")

    @property
    def _wanted(self) -> tuple[Choices, tuple[Character, ...], bool]:
        return self.choices, self.brought, self.match

    @property
    def busy(self) -> bool:
        return bool(self._job) or self._asked != self._wanted or self._typed_for is not None

    def _choose(self, **changes: Any) -> None:
        self.choices, self._typed_for, self._eager = replace(self.choices, **changes), None, False
        self.text, self.problem = quick.written(self.choices), ""
        self._asked = self._asked if self.offer else None

    def _type(self, text: str) -> None:
        self.text, self._typed_for, self._eager = text, 0, False

    def _read(self) -> None:
        self._typed_for = None
        try:
            self.choices, self.brought, self.problem = quick.read(self.text), (), ""
            self._asked = self._asked if self.offer else None
        except TacticsError as error:
            self.problem = str(error)

    def _receive(self, job: Job[Offer]) -> None:
        try:
            self.offer = offer = job.future.result()
        except TacticsError as error:
            self.offer, self.problem = None, str(error)
            return
        if offer.squad != self.choices.squad and not self.brought:
            self.shell.toast(_("Your squad has been cut to fit this budget."))

    def advance(self, seconds: float) -> bool:
        was_busy = self.busy
        if self._typed_for is not None:
            self._typed_for += seconds
            if self._typed_for >= _TYPING:
                self._read()
        if (job := self._job) and not job.running:
            self._job = None
            if self._asked == self._wanted:
                self._receive(job)
        if not self._job and self._asked != self._wanted:  # one at a time, however fast the clicks
            self._asked = choices, brought, match = self._wanted
            self._job = Job(lambda _progress: quick.offer(choices, brought, match=match))
        if self._eager and not self.busy:
            self._eager = False
            if self.offer and not (self.problem or self.shell.asking):
                scene, seed = self.offer.scene, secrets.randbits(32)
                self.shell.fight(Referee(scene, self.choices.players, seed, fog=scene.mission.fog))
        return was_busy

    def _fight(self) -> None:
        """Enter after typing only shows what the seed gives."""
        if self._typed_for is None:
            self._eager = True
        else:
            self._read()

    def _copy(self) -> None:
        told = _("The seed is copied.")
        if self.brought:
            told += " " + _("It does not hold the characters from your roster.")
        to_clipboard(self.shell, quick.written(self.choices), told)

    def _edit(self, offer: Offer) -> None:
        name = folders.file_name(f"{names.scenario_text(offer.scene.title)} {self.choices.seed}")
        self.shell.edit(Opened(offer.scene, self.shell.folder / f"{name}.toml"))

    def _rule(self, rules: str | None) -> None:
        """Another game sells other weapons."""
        self._choose(rules=rules, squad=self.choices.squad if rules == self.choices.rules else ())

    def _buy(self, offer: Offer) -> None:
        def bought(squad: Squad) -> None:
            self.brought, rules = (), offer.dealt.rules if squad else self.choices.rules
            self._choose(rules=rules, squad=squad)

        self.shell.ask(shop_of(offer.dealt.rules)(self.shell, offer, self.choices.side, bought))

    def _bring(self, offer: Offer) -> None:
        def brought(characters: Sequence[Character], match: bool) -> None:
            self.brought, self.match = tuple(characters), match
            self._choose(squad=() if characters else self.choices.squad)

        self.shell.ask(RosterPicker(self.shell, offer, self.brought, brought, match=self.match))

    def _pick_opponent(self) -> None:
        now, title, options = self.choices.opponent, _("Opponent"), player_options()
        self.shell.ask(Choose(self.shell, title, options, now, lambda o: self._choose(opponent=o)))

    def _rows(self) -> dict[str, list[Action]]:
        now, either = self.choices, {None: _("Any")}
        kinds = either | {key: _(name) for key, name in KINDS.items()}
        times = either | {False: _("Day"), True: _("Night")}
        rules = either | {key: _(game.name) for key, game in games().items()}
        roles = {side: names.side_title(side) for side in quick.SIDES}
        roles |= {"attacker": _("Attacker"), "defender": _("Defender")}
        role = next(key for key, each in _ROLES.items() if replace(now, **each) == now)
        opponent = f"{_(PLAYERS[now.opponent])} …"
        return {
            _("Place"): one_of("kind", kinds, now.kind, lambda v: self._choose(kind=v)),
            _("Time"): one_of("night", times, now.night, lambda v: self._choose(night=v)),
            _("Rules"): one_of("rules", rules, now.rules, self._rule),
            _("Your side"): one_of("side", roles, role, lambda v: self._choose(**_ROLES[v])),
            _("Opponent"): [Action("opponent", opponent, self._pick_opponent)],
        }

    def _main(self) -> dict[str, Action]:
        offer = None if self.busy or self.problem else self.offer

        def on_offer(name: str, label: str, run: Any, keys: str, icon: str) -> Action:
            return Action(name, label, partial(run, offer), keys, icon, enabled=offer is not None)

        def another() -> None:
            self._choose(seed=quick.new_seed())

        actions = [
            Action("fight", _("Fight"), self._fight, "return", "melee", self.busy or bool(offer)),
            Action("another", _("Another map"), another, "n", "dice"),
            Action("copy", _("Copy"), self._copy, "ctrl+c", "share", not self.problem),
            on_offer("edit", _("Open in the editor"), self._edit, "e", "edit"),
            on_offer("buy", _("Choose the squad"), self._buy, "s", "figure"),
            on_offer("bring", _("Bring a roster"), self._bring, "r", "roster"),
        ]
        return {action.id: action for action in actions}

    def actions(self) -> list[Action]:
        home, *common = self.shell.common()
        return [replace(home, keys=f"escape {home.keys}"), *common, *self._main().values()]

    def _draw_panel(self, ui: Widgets, rect: pygame.Rect, main: dict[str, Action]) -> None:
        ui.plate(rect, palette.PANEL, 10)
        inner = rect.inflate(-32, -28)
        with ui.scrolling("choices", inner.move_to(height=inner.height - 104)) as column:
            top, now = column.y, self.choices
            if offer := self.offer:
                scene, made = offer.scene, recipe(now.seed, now.kind, now.rules, now.night)
                title = names.scenario_text(scene.title)
                ui.text(title, column.take(28).midleft, 20, bold=True, width=column.width)
                time = _("Night") if made.night else _("Day")
                facts = f"{_(KINDS[made.kind])} · {time} · {_(games()[made.rules].name)}"
                if now.siege and (rounds := scene.mission.rounds):
                    facts += " · " + ngettext("{n} round", "{n} rounds", rounds).format(n=rounds)
                ui.text("" if self.busy else facts, column.take(20, 6).midleft, 13, palette.ACCENT)
                ui.paragraph(fights.briefing(scene, now.side), column)
            column.y = max(column.y, top + 122)
            for heading, row in self._rows().items():
                ui.heading(heading, column)
                ui.grid(row, column, 4 if len(row) == 4 else 3, 29)
                column.y += 6
        foot = Column(inner.move_to(top=inner.bottom - 94))
        line = foot.take(36, 8)
        ui.button(main["another"], line.move_to(width=164), face="keyed")
        ui.button(main["edit"], line.move(170, 0).clip(line), face="keyed")
        ui.button(main["fight"], foot.take(50), "primary", "keyed")

    def draw(self, ui: Widgets) -> None:
        ui.surface.fill(palette.BACKDROP)
        page, main = ui.rect.inflate(-48, -32), self._main()
        home, _open, helping = self.shell.common()
        head = page.move_to(height=36)
        ui.button(home, head.move_to(width=40), face="icon")
        ui.text(self.title, (head.x + 54, head.centery), 24, bold=True)
        ui.button(helping, head.move_to(x=head.right - 40, width=40), face="icon")
        ui.button(main["copy"], head.move_to(x=head.right - 166, width=120))
        entry = pygame.Rect(head.right - 572, head.y + 2, 400, 32)
        ui.entry("seed", entry, self.text, self._type)
        ui.text(_("Seed"), (entry.x - 10, head.centery), 14, palette.MUTED, anchor="midright")
        body = page.move(0, 48).clip(page)
        self._draw_panel(ui, body.move_to(x=body.right - _PANEL, width=_PANEL), main)
        left = body.move_to(width=body.width - _PANEL - 12)
        board = left.move_to(height=left.height - 212)
        ui.plate(board, palette.BACKDROP, 10, palette.RAISED)
        if offer := self.offer:
            draw_thumbnail(ui, offer.scene, board.inflate(-8, -8), labelled=True)
            own, other = split(left.move_to(top=board.bottom + 12, height=200), 2, 12)
            side, buttons = self.choices.side, [main["buy"], main["bring"]]
            draw_squad(ui, own, offer.scene, side, _("Your squad"), buttons, offer.budget)
            draw_squad(ui, other, offer.scene, self.choices.enemy, _("Their squad"))
        if self.problem:
            lines = ui.wrap(self.problem, board.width - 120, 16)[:4]
            ui.balloon(lines, board.center, "center", palette.BLOCKED, 16)
        elif self.busy and self._typed_for is None:
            ui.balloon([_("Building the map …")], board.center, "center", palette.EDGE, 16)
