"""The file being prepared: saving it, following it on disk, and never losing unsaved work."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from tactics.engine.commands import Edit, Reread
from tactics.formats.files import as_sources
from tactics.formats.load import Opened, open_file, remembered_game
from tactics.formats.save import save, taken_along
from tactics.formats.survey import WHOLE
from tactics.model.named import Source
from tactics.model.scene import Scene
from tactics.referee.autosave import Autosaver
from tactics.system import folders, settings
from tactics.system.disk import is_protected, version_of
from tactics.system.errors import TacticsError
from tactics.system.i18n import _
from tactics.window import preferences
from tactics.window.board import forms, outside, scene_choice
from tactics.window.editing.workbench import Workbench
from tactics.window.preparation.import_report import ImportReport, remarks_on
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.dialogs import Message
from tactics.window.toolkit.file_dialog import FileDialog
from tactics.words import names

_LOOK_EVERY = 0.5  # seconds


def _nothing() -> None:
    pass


class OpenFile:
    def __init__(self, bench: Workbench, opened: Opened, shift: Callable[[], object]) -> None:
        self.shell, self.opened, self._bench, self._shift = bench.shell, opened, bench, shift
        self.problem = ""  # with the file as it now is on disk
        self._recovered = folders.is_autosave(opened.path)
        self.autosaver = Autosaver(bench.referee, self.shell.backlog, opened)
        self._as_read: Scene = opened.scene
        self.asks_for_game = opened.text is None and not remembered_game()
        self._layers = opened.layers
        self._wall_layers: tuple[str, ...] = ()
        self._since_look = 0.0
        self._own_stamp, self._seen = version_of(opened.path), self._stamps()
        self._changing = self._seen

    @property
    def title(self) -> str:
        return names.scenario_text(self._bench.truth.title) or folders.told(self.opened.path)[0]

    @property
    def unsaved(self) -> bool:
        return self._recovered or self._bench.truth is not self.opened.scene

    @property
    def read_from(self) -> tuple[Source, ...]:
        """After “Save as”, these are other files than the scene came from."""
        opened = self.opened
        return as_sources([opened.path, *opened.sources], "scenario" if opened.text else None)

    def choose_game(self, rules: str) -> None:
        """The game of a map that names none is remembered for the next."""
        bench = self._bench

        def do(edit: Edit) -> None:
            bench.do(edit)
            bench.calls.new_game()

        if self.opened.text is None:
            settings.change(game=rules)
        if rules != bench.scene.rules:
            forms.configure(
                self.shell, bench.scene, replace(forms.configuration(bench.scene), rules=rules), do
            )

    def greet(self) -> None:
        imported = self.opened.text is None
        if any(imported or remark.kind == "warning" for remark in remarks_on(self.opened)):
            self.report()

    def report(self) -> None:
        self.shell.ask(
            ImportReport(
                self.shell,
                self.opened,
                self._layers,
                self._wall_layers,
                self._pick,
                self._bench,
                self._shift,
                self.choose_game if self.asks_for_game else None,
            )
        )

    def _pick(self, layers: tuple[str, ...]) -> None:
        def reread() -> None:
            before, self._wall_layers = self.opened, layers
            self._reread()
            # The choice is in no file yet, so it counts as unsaved work.
            self.opened = replace(self.opened, scene=before.scene)

        if self._bench.truth is self._as_read:
            reread()
            return
        text = _("The map is read again, without your edits. Undo brings them back.")
        answer = Action("reread", _("OK"), reread, "return")
        self.shell.ask(Message(self.shell, _("Change the wall layers?"), text, [answer]))

    def _stamps(self) -> list[object]:
        return [version_of(path) for path in (self.opened.path, *self.opened.sources)]

    def _reread(self) -> None:
        part = scene_choice.part_in(self.opened.remarks) if self.opened.text is None else WHOLE
        try:
            opened = open_file(
                self.opened.path,
                wall_layers=self._wall_layers,
                rules=self._bench.truth.rules,
                part=part,
            )
        except TacticsError as error:
            self.problem = _("The board is left as it was. {error}").format(error=error)
            return
        outside.warn(self.shell, opened.scene, before=self._bench.truth)
        self._bench.do(Reread(opened.scene))
        self._as_read = self._bench.truth
        self.opened, self.problem = replace(opened, scene=self._bench.truth), ""
        self._own_stamp, self._seen = version_of(opened.path), self._stamps()

    def _follow_the_file(self) -> bool:
        stamps, last = self._stamps(), self._changing
        self._changing = stamps
        # Only once it has stopped changing: an editor may write in several goes.
        if stamps == self._seen or stamps != last or self._own_stamp is None:
            return False
        self._seen, self.problem = stamps, ""
        if self.unsaved:
            text = _("{name} changed on disk. It is not reloaded, because you have unsaved edits.")
        else:
            self._reread()
            text = "" if self.problem else _("{name} changed on disk, and is reloaded.")
        if text:
            self.shell.toast(text.format(name=self.opened.path.name))
        return True

    def catch_up(self) -> Path | None:
        """Autosave what has changed since the last time. Gives the file that holds unsaved work."""
        self._autosave(0)
        return self.autosaver.path if self.autosaver.catch_up() else None

    def _autosave(self, seconds: float) -> None:
        self.autosaver.source = self.opened
        if self.unsaved:
            self.autosaver.tick(seconds)
        else:
            self.autosaver.not_needed()

    def tick(self, seconds: float) -> bool:
        """True if something on show may have changed."""
        self._autosave(seconds)
        self._since_look += seconds
        # A dialog holds on to the scene that it was opened for.
        if self._since_look < _LOOK_EVERY or self.shell.asking:
            return False
        self._since_look = 0
        return self._follow_the_file()

    def _write(self, path: Path, then: Callable[[], object]) -> None:
        named = taken_along(self._bench.truth, path, self.opened)
        outside.ask_first(self.shell, named, partial(self._store, path, then), refers=True)

    def _store(self, path: Path, then: Callable[[], object], copy: bool) -> None:
        try:
            self.opened = save(self._bench.truth, path, self.opened, copy=copy)
        except TacticsError as error:
            self.shell.ask(Message(self.shell, _("The scenario is not saved"), str(error)))
            return
        self._recovered, self._layers, self._wall_layers, self.problem = False, (), (), ""
        self._own_stamp, self._seen = version_of(path), self._stamps()
        self.autosaver.not_needed()
        preferences.remember(path)
        self.shell.toast(_("Saved as {path}").format(path=path))
        then()

    def save(self, then: Callable[[], object] = _nothing) -> None:
        """Never over a bundled or protected scenario, an autosave, or a map in another format."""
        path = self.opened.path
        if self.opened.text is None or folders.is_ours(path) or is_protected(path):
            self.save_as(then)
        elif version_of(path) in (self._own_stamp, None):
            self._write(path, then)
        else:
            text = _("{name} was changed by another program. Saving would undo those changes.")
            answers = [
                Action("replace", _("Replace"), lambda: self._write(path, then), "r"),
                Action("save_as", _("Save as"), lambda: self.save_as(then), "return"),
            ]
            text = text.format(name=path.name)
            self.shell.ask(Message(self.shell, _("The file has changed"), text, answers))

    def save_as(self, then: Callable[[], object] = _nothing) -> None:
        path = self.opened.path
        name = folders.file_name(self.title) if self._recovered else path.stem
        dialog = FileDialog(
            self.shell,
            _("Save the scenario"),
            [".toml"],
            lambda chosen: self._write(chosen, then),
            f"{name}.toml",
            "scenario",
        )
        if self.opened.text is not None and not folders.is_ours(path) and is_protected(path):
            dialog.refuse_protected(path)
        self.shell.ask(dialog)

    def leave(self, then: Callable[[], object]) -> None:
        def go() -> None:
            self.autosaver.not_needed()
            self.autosaver.close()
            then()

        if not self.unsaved:
            go()
            return
        answers = [
            Action("discard", _("Don't save"), go, "n"),
            Action("save", _("Save"), lambda: self.save(then), "return"),
        ]
        text = _("{title} has changes that are not saved.").format(title=self.title)
        self.shell.ask(Message(self.shell, _("Save the changes?"), text, answers))
