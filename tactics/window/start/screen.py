"""The start screen: scenarios, skirmishes and lessons as cards."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial

import pygame

from tactics.engine.secrecy import for_players
from tactics.formats.load import Opened, open_file
from tactics.games import game_of
from tactics.model.derived import derived
from tactics.model.scene import Scene
from tactics.picture import palette
from tactics.picture.camera import Camera
from tactics.picture.fights import zones
from tactics.picture.raster.painter import Painter
from tactics.picture.shapes import Tag
from tactics.picture.view import Composer
from tactics.referee.autosave import autosaves
from tactics.school.lessons import Lesson, bundled_lessons
from tactics.system import bundled, folders, settings
from tactics.system.errors import TacticsError
from tactics.system.i18n import N_, _
from tactics.window.board.forms import new_map_form
from tactics.window.school.card import CardIndex
from tactics.window.school.lesson import screen_for
from tactics.window.school.quiz import QuizScreen
from tactics.window.storage import drafts, preferences
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.canvas import Column, split
from tactics.window.toolkit.shell import Screen, Shell
from tactics.window.toolkit.widgets import Widgets
from tactics.words import names

_TABS = {
    "range": (N_("Firing range"), "r", "aim"),
    "skirmishes": (N_("Skirmishes"), "s", "melee"),
    "school": (N_("Cover school"), "l", "rules"),
}

_KEYS = {"quiz": "q", "cards": "k"}


@dataclass(frozen=True)
class _Card:
    id: str
    title: str
    text: str
    run: Callable[[], object]
    scene: Scene | None = None
    facts: str = ""
    done: bool = False


@cache
def _scenarios() -> list[Opened]:
    found = []
    for path in bundled.scenarios():
        try:
            found.append(open_file(path))
        except TacticsError:
            continue  # somebody's broken file in maps/; Open says what is wrong with it
    return sorted(found, key=lambda opened: -opened.scene.board.terrain.size)


@derived
def _thumbnails(scene: Scene) -> dict[tuple[int, int], pygame.Surface]:
    return {}


def _thumbnail(scene: Scene, size: tuple[int, int]) -> pygame.Surface:
    kept = _thumbnails(scene)
    if size in kept:
        return kept[size]
    scene = for_players(scene)
    if scene.mission.objectives:
        # A card must not give away where anybody lies in wait.
        areas = [s for s in zones(scene, deploying=True) if not isinstance(s, Tag)]
        whole = Composer().compose(replace(scene, figures=()), beneath=areas)
    else:
        whole = Composer().compose(scene)
    picture = replace(whole, ground=tuple(s for s in whole.ground if not isinstance(s, Tag)))
    # Painted larger and scaled down, so that a small square still shows its tile.
    large = pygame.Surface((size[0] * 2, size[1] * 2), 0, 32)
    camera = Camera.fitting((scene.board.width, scene.board.height), large.size, 8)
    Painter().paint(large, camera, picture)
    kept.clear()
    return kept.setdefault(size, pygame.transform.smoothscale(large, size))


class StartScreen(Screen):
    def __init__(self, shell: Shell, tab: str = "range") -> None:
        self.shell, self.tab = shell, tab
        self._fights, self._drafts = autosaves(), drafts.every()

    def _tabs(self) -> list[Action]:
        return [
            Action(
                tab,
                _(label),
                partial(setattr, self, "tab", tab),
                key,
                icon,
                on=tab == self.tab,
            )
            for tab, (label, key, icon) in _TABS.items()
        ]

    def _begin(self, scene: Scene) -> None:
        name = folders.file_name(scene.title)
        self.shell.edit(Opened(scene, self.shell.folder / f"{name}.toml"))

    def _extras(self) -> list[Action]:
        shell, extras = self.shell, []
        saved = {"range": self._drafts, "skirmishes": self._fights}.get(self.tab)
        if self.tab == "range":
            form = new_map_form(shell, self._begin)
            extras.append(Action("new", _("New map"), partial(shell.ask, form), "n", "plus"))
        elif saved:
            extras.append(
                Action("continue", _("Last fight"), partial(shell.open, saved[0]), "c", "play")
            )
        if saved:
            extras.append(
                Action(
                    "autosaves", _("Autosaves"), partial(drafts.browse, shell, saved), "a", "folder"
                )
            )
        if settings.current().recent:
            extras.append(
                Action(
                    "recent",
                    _("Recent files"),
                    partial(preferences.choose_recent, shell),
                    "e",
                    "file",
                )
            )
        return extras

    def _learn(self, lesson: Lesson) -> None:
        self.shell.show(screen_for(self.shell, lesson))

    def _cards(self) -> list[_Card]:
        shell, fighting = self.shell, self.tab == "skirmishes"
        if self.tab == "school":
            done = settings.current().lessons_done
            quiz = _("Free, partial or blocked? Test your eye on borderline cases.")
            return [
                *(
                    _Card(
                        each.key,
                        each.title,
                        each.summary,
                        partial(self._learn, each),
                        each.scene,
                        done=each.key in done,
                    )
                    for each in bundled_lessons()
                ),
                _Card("quiz", _("Quiz"), quiz, lambda: shell.show(QuizScreen(shell))),
                _Card(
                    "cards",
                    _("Rule cards"),
                    _("Every modifier and house rule, each with an example."),
                    lambda: shell.ask(CardIndex(shell, bundled_lessons()[0].scene)),
                ),
            ]
        return [
            _Card(
                opened.path.stem,
                opened.title,
                names.scenario_text(scene.description),
                partial(shell.muster, scene) if fighting else partial(shell.open, opened.path),
                scene,
                f"{_(game_of(scene).name)} · {scene.board.width} × {scene.board.height}",
            )
            for opened in _scenarios()
            if bool((scene := opened.scene).mission.objectives) == fighting
        ]

    def _keyed(self) -> list[tuple[_Card, Action]]:
        return [
            (
                card,
                Action(card.id, card.title, card.run, _KEYS.get(card.id, str(n) * (n < 10))),
            )
            for n, card in enumerate(self._cards(), 1)
        ]

    def _quick(self) -> Action:
        return Action("quick", _("Quick fight"), self.shell.quick_fight, "f", "play")

    def actions(self) -> list[Action]:
        general = [self._quick(), *self.shell.common()[1:], self.shell.preferences()]
        return [
            *general,
            *self._tabs(),
            *self._extras(),
            *(action for _card, action in self._keyed()),
        ]

    def gestures(self) -> list[tuple[str, str]]:
        return [(_("Click a card"), _("Open that scenario")), (_("Drop a file"), _("Open it"))]

    def _draw_card(self, ui: Widgets, card: _Card, action: Action, rect: pygame.Rect) -> None:
        ui.button(action, rect, face="none")
        ui.tip = None
        below = 100 if card.facts else 80
        picture = pygame.Rect(rect.x + 8, rect.y + 8, rect.width - 16, rect.height - below)
        if card.scene:
            ui.image(_thumbnail(card.scene, ui.pixels(picture).size), picture.topleft, "topleft")
        else:
            ui.fill(picture, palette.BACKDROP)
            ui.icon("rules" if card.id == "cards" else "help", picture.center, 52, palette.ACCENT)
        if card.done:
            ui.icon("check", (picture.right - 14, picture.top + 14), 20, palette.FREE)
        column = Column(pygame.Rect(rect.x + 12, picture.bottom + 4, rect.width - 24, 0))
        row = column.take(26)
        ui.text(card.title, row.midleft, 15, bold=True, width=row.width - 16)
        ui.text(action.key_name, row.midright, 11, palette.MUTED, anchor="midright")
        if card.facts:
            ui.text(card.facts, column.take(18, 2).midleft, 12, palette.ACCENT)
        first, *rest = ui.wrap(card.text, column.width, 12)
        for line in (first, " ".join(rest)):
            ui.text(line, column.take(17).midleft, 12, palette.MUTED, width=column.width)

    def draw(self, ui: Widgets) -> None:
        ui.surface.fill(palette.BACKDROP)
        page = ui.rect.inflate(-64, -40)
        page = page.move_to(width=min(page.width, 1500)).move_to(centerx=page.centerx)
        (_home, browse, helping), cards = self.shell.common(), self._keyed()
        ui.icon("logo", (page.x + 30, page.y + 32), 60)
        ui.text("tactics", (page.x + 74, page.y + 20), 30, bold=True)
        tagline = _("See why a shot is free or blocked, fire it, or fight a whole skirmish.")
        ui.text(tagline, (page.x + 75, page.y + 50), 14, palette.MUTED, width=page.width - 550)
        quick = pygame.Rect(page.right - 466, page.y + 12, 210, 40)
        ui.button(self._quick(), quick, "primary", "keyed")
        ui.button(browse, pygame.Rect(page.right - 250, page.y + 12, 156, 40), face="keyed")
        for x, action in ((86, self.shell.preferences()), (40, helping)):
            ui.button(action, pygame.Rect(page.right - x, page.y + 12, 40, 40), face="icon")
        hint = _("Pick a scenario, or drop a map, picture, scenario or saved fight on this window.")
        ui.text(hint, (page.centerx, page.bottom + 4), 13, palette.MUTED, anchor="center")
        slots = split(pygame.Rect(page.x, page.y + 74, page.width, 36), 7)
        tabs, extras = self._tabs(), self._extras()
        for action, slot in zip(
            [*tabs, *extras], slots[: len(tabs)] + slots[7 - len(extras) :], strict=True
        ):
            ui.button(action, slot, face="keyed")
        grid = pygame.Rect(page.x, page.y + 120, page.width, page.height - 134)
        across = 5 if len(cards) > 12 else 4 if len(cards) > 6 else 3
        rows = 3 if len(cards) > 8 else 2
        height = min(340, (grid.height + 12) // rows - 12)
        with ui.scrolling("cards", grid) as column:
            for first in range(0, len(cards), across):
                cells = split(column.take(height, 12), across, 12)
                for (card, action), cell in zip(cards[first:], cells, strict=False):
                    self._draw_card(ui, card, action, cell)
            column.y -= 12
