"""The roster's panel: characters to bring onto the board, and figures to keep."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import pygame

from tactics.engine.apply import edited
from tactics.engine.characters import empty_scene
from tactics.engine.commands import ChangeFigures, PutFigure
from tactics.engine.placing import placed
from tactics.formats import as_left
from tactics.formats.roster import SUFFIX, own_path, ready_figures
from tactics.games.common import carried
from tactics.model.character import Character
from tactics.model.figure import Figure
from tactics.model.geometry import Point, Square
from tactics.model.portrait import Portrait
from tactics.model.weapon import Weapon
from tactics.picture import palette
from tactics.picture.raster.portraits import token_image
from tactics.picture.shapes import Shape
from tactics.picture.tokens import token
from tactics.picture.view import Composer
from tactics.system.errors import TacticsError
from tactics.system.i18n import N_, _, language
from tactics.window.board.portraits import take_portrait
from tactics.window.board.viewport import Viewport
from tactics.window.editing.selecting import SelectionTool
from tactics.window.editing.workbench import Workbench
from tactics.window.roster import editing
from tactics.window.roster.open_roster import OpenRoster, change, open_roster, title_of
from tactics.window.roster.writing_back import write_back
from tactics.window.toolkit.actions import Action, one_of
from tactics.window.toolkit.canvas import Column
from tactics.window.toolkit.dialogs import Choose, Option
from tactics.window.toolkit.rows import draw_row
from tactics.window.toolkit.widgets import Widgets
from tactics.words import names

Party = tuple[Character, ...]


class RosterTool(SelectionTool):
    id, label, icon, key = "roster", N_("Roster"), "roster", "ctrl+p"

    def __init__(
        self,
        bench: Workbench,
        view: Viewport,
        composer: Composer,
        escaped: Callable[[], Iterable[Figure]] = tuple,
    ) -> None:
        super().__init__(bench, view, composer)
        self.file, self._escaped = OpenRoster(bench.shell), escaped
        self.tab = "roster"
        self._chosen: Party = ()  # for the next click on the board
        self._dragged: Party = ()
        self._ready: dict[tuple[str, str], list[Character]] = {}
        self._ghosts: tuple[object, list[Shape]] = (None, [])

    @property
    def characters(self) -> list[Character]:
        if self.tab == "roster":
            return list({**self.file.roster.characters, **self.file.as_left}.values())
        if (key := (self.bench.scene.rules, language())) not in self._ready:
            self._ready[key] = ready_figures(key[0])
        return self._ready[key]

    def advance(self, seconds: float) -> bool:
        if changed := self.file.follow():
            self._chosen = ()
        return changed

    def _entrance(self, party: Party, square: Square) -> ChangeFigures:
        """Each brings its own weapons, though another's may have the same name."""
        scene, put, weapons = self.bench.truth, list[Figure](), list[Weapon]()
        spelt = {side.casefold(): side for side in scene.sides}
        if len(party) > 1:
            there = {figure.character for figure in scene.figures}
            if not (party := tuple(each for each in party if each.key not in there)):
                raise TacticsError(_("The whole party is on the map already."))
        for each in sorted(party, key=lambda each: -each.figure.squares):
            side = each.figure.side
            figure = replace(each.figure, side=side and spelt.setdefault(side.casefold(), side))
            edit = placed(scene, [figure], square, each.weapons)
            scene = edited(scene, edit)
            put += edit.put
            weapons += edit.weapons
        return ChangeFigures(tuple(put), (), tuple(weapons))

    def _place(self, party: Party) -> None:
        if (square := self.view.square) is None:
            return
        try:
            edit = self._entrance(party, square)
        except TacticsError as error:
            self.bench.shell.toast(str(error))
            return
        if self.bench.do(edit):
            self.bench.handle(edit.put[0])
            if self.bench.shooter is None:
                self.bench.select(edit.put[0])
            # A character is there once; of a ready figure one wants several.
            self._chosen = self._chosen if self.tab == "ready" and party == self._chosen else ()

    def click(self, point: Point) -> None:
        if self._chosen:
            self._place(self._chosen)
        else:
            super().click(point)

    def click_ground(self, point: Point) -> None:
        self._select([])

    def abandon(self) -> None:
        super().abandon()
        self._chosen = self._dragged = ()

    def _choose(self, party: Party) -> None:
        self._chosen = () if party == self._chosen else party

    def _turn_to(self, tab: str) -> None:
        self.tab, self._chosen = tab, ()

    def _add(self, figures: Sequence[Figure]) -> None:
        self._turn_to("roster")
        editing.add(self.bench, self.file.roster, figures)

    def _add_a_side(self) -> None:
        shell, scene = self.bench.shell, self.bench.scene
        sides = dict.fromkeys(figure.side for figure in scene.figures)
        members = {side: [f for f in scene.figures if f.side == side] for side in sides}
        options = [
            Option(figures, _side(side), ", ".join(f.label for f in figures))
            for side, figures in members.items()
        ]
        shell.ask(Choose(shell, _("Add a side to the roster"), options, None, self._add))

    def _files(self) -> list[Action]:
        shell, file = self.bench.shell, self.file
        own = partial(open_roster, shell, own_path())
        some, other = bool(file.roster.characters), file.roster.path != own_path()
        share = _("Save a copy to share")
        return [
            Action("own_roster", _("Your own roster"), own, "ctrl+shift+h", "home", other),
            Action("open_roster", _("Open a roster"), file.browse, "ctrl+shift+o", "open"),
            Action("share_roster", share, file.share, "ctrl+shift+e", "save_as", some),
        ]

    def _keeping(self) -> list[Action]:
        bench, selected = self.bench, self.bench.selected
        who = names.listed([figure.label for figure in selected])
        return [
            Action(
                "enlist",
                _("Add {who} to the roster").format(who=who)
                if selected
                else _("Add the selected figures"),
                partial(self._add, selected),
                "ctrl+k",
                "plus",
                bool(selected),
                told=_("Add the selected figures"),
            ),
            Action(
                "enlist_side",
                _("Add a side") + " …",
                self._add_a_side,
                "ctrl+shift+k",
                enabled=bool(bench.scene.figures),
            ),
            write_back(bench.shell, bench.truth, self._escaped()),
        ]

    def actions(self) -> list[Action]:
        drop = Action("put_down", _("Stop placing"), self.abandon, "escape")
        return [*([drop] if self._chosen else []), *self._keeping(), *self._files(), self.shading()]

    def hint(self) -> str:
        if self._chosen:
            who = names.listed([each.figure.name for each in self._chosen])
            return _("Click a square to place {who}. Esc stops.").format(who=who)
        return _("Drag a character onto the board, or click it and then a square.")

    def aids(self) -> Iterator[Shape]:
        yield from super().aids()
        scene, square, party = self.bench.scene, self.view.square, self._dragged or self._chosen
        if not (party and square):
            return
        if self._ghosts[0] != (key := (scene.figures, id(scene.board), square, party)):
            try:
                edit = self._entrance(party, square)
            except TacticsError:
                edit = ChangeFigures()
            armed = edited(scene, replace(edit, put=()))
            self._ghosts = key, [replace(token(armed, f), faded=True) for f in edit.put]
        yield from self._ghosts[1]

    def _handle(self, ui: Widgets, name: str, label: str, party: Party) -> Action:
        """What is clicked or dragged to place a party."""
        if ui.held == name:
            self._dragged = party
        choose, place = partial(self._choose, party), partial(self._place, party)
        return Action(name, label, choose, on=party == self._chosen, dragged_off=place)

    def _row(self, ui: Widgets, rect: pygame.Rect, character: Character) -> None:
        shell, scene, path = self.bench.shell, self.bench.scene, self.file.roster.path
        figure, key = character.figure, character.key or character.figure.name
        if character.key:
            stored = self.file.roster.characters[character.key]
            edit = partial(editing.edit, shell, path, stored, scene.rules)
            remove = partial(editing.remove, shell, path, stored)
            buttons = [
                Action(f"edit:{key}", _("Edit the character"), edit, icon="edit"),
                Action(f"remove:{key}", _("Remove"), remove, icon="remove"),
            ]
        else:
            adopt = partial(editing.adopt, shell, path, character)
            buttons = [Action(f"adopt:{key}", _("Copy it to the roster"), adopt, icon="plus")]
        alone = replace(empty_scene(character.weapons), rules=scene.rules)
        look = replace(token(alone, figure), colour=palette.side_colour(scene, figure.side))
        facts = [f"{figure.health_left}/{figure.health}"]
        if figure.squares > 1:
            facts.append(f"{figure.squares}×{figure.squares}")
        facts.append(names.weapon_name(carried(alone, figure)))
        facts += dict.fromkeys(names.weapon_called(each.weapon) for each in figure.carries)

        def face(at: Point, size: int) -> None:
            ui.image(token_image(look, ui.px(size), 0), at)

        action = self._handle(ui, f"character:{key}", figure.name, (character,))
        draw_row(ui, action, rect, " · ".join(facts), picture=face, buttons=buttons)

    def _as_they_left(self, ui: Widgets, column: Column) -> None:
        file = self.file
        who = names.listed([each.figure.name for each in file.as_left.values()])
        text = _("As they left their last fight: {who}.").format(who=who)
        ui.paragraph(text, column, 13, palette.PARTIAL)
        keep = partial(change, self.bench.shell, file.roster.path, as_left.as_they_left)
        choices = [
            Action("keep_as_left", _("Keep that"), keep),
            Action("undo_as_left", _("As before the fight"), partial(as_left.forget, file.as_left)),
        ]
        ui.choices(choices, column.take(30, 10))

    def _list(self, ui: Widgets, column: Column, shown: pygame.Rect) -> None:
        characters, file = self.characters, self.file
        if self.tab == "roster":
            if file.problem:
                ui.paragraph(file.problem, column, 13, palette.BLOCKED)
            elif not characters:
                text = _(
                    "Nobody is here yet. Add figures from the board with the buttons below, "
                    "and they will be there on every map."
                )
                ui.paragraph(text, column, 13, palette.MUTED)
            elif file.as_left:
                self._as_they_left(ui, column)
        sides = dict.fromkeys(each.figure.side for each in characters)
        for side in sides:
            party = tuple(each for each in characters if each.figure.side == side)
            if self.tab == "roster" and len(party) > 1:
                label = _("The whole party: {side} ({n})").format(side=_side(side), n=len(party))
                whole = self._handle(ui, f"party:{side}", label, party)
                ui.button(replace(whole, icon="roster"), column.take(32, 4))
            else:
                ui.heading(_side(side), column)
            for character in party:
                if (row := column.take(44, 3)).colliderect(shown):
                    self._row(ui, row, character)
            column.take(8)
        for remark in file.roster.remarks if self.tab == "roster" else ():
            ui.paragraph(remark.text, column, 12, palette.PARTIAL)

    def panel(self, ui: Widgets, rect: pygame.Rect) -> None:
        self.advance(0)
        self._dragged = ()
        column = Column(rect)
        top = column.take(30, 8)
        ui.text(title_of(self.file.roster.path), top.midleft, 18, bold=True, width=top.width - 134)
        icons = [*self._files(), self.shading()]
        ui.choices(icons, top.move_to(x=top.right - 132, width=132), "icon")
        tabs = {"roster": _("Characters"), "ready": _("Ready figures")}
        ui.choices(one_of("tab", tabs, self.tab, self._turn_to), column.take(30, 10))
        listing = column.take(rect.bottom - column.y - 82, 10)
        with ui.scrolling("roster", listing) as rows:
            self._list(ui, rows, listing)
        add, *others = self._keeping()
        ui.button(add, column.take(33, 6))
        ui.choices(others, column.take(33))

    def _portray(self, portrait: Portrait) -> None:
        bench, view = self.bench, self.view

        def give(figure: Figure) -> None:
            bench.do(PutFigure(replace(figure, portrait=portrait)))

        if figure := bench.figure_at(view.dropped_at()):
            give(figure)
        elif options := [Option(f, f.label, _side(f.side)) for f in bench.scene.figures]:
            bench.shell.ask(
                Choose(bench.shell, _("Whose portrait is it?"), options, bench.handled, give)
            )
        else:
            bench.shell.toast(_("Place a figure first, then drop its portrait on it."))

    def receive(self, path: Path, use: "Callable[[RosterTool], object]") -> bool:
        """Whether a dropped file was a roster or a portrait."""
        if path.suffix.lower() != SUFFIX:
            return take_portrait(self.bench.shell, self._portray, path)
        open_roster(self.bench.shell, path)
        self._turn_to("roster")
        use(self)
        return True


def _side(side: str | None) -> str:
    return names.side_title(side) if side else names.capital(_("no side"))
