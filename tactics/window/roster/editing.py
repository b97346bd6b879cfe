"""Adding characters to the roster, changing them and removing them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tactics.engine.characters import character_of, empty_scene, enlisted, with_changes
from tactics.engine.commands import ChangeFigures
from tactics.formats.roster import Changes, Roster, new_key
from tactics.model.character import Character
from tactics.model.figure import Figure
from tactics.referee.referee import Referee
from tactics.system.errors import TacticsError
from tactics.system.i18n import _
from tactics.window.board.outside import ask_first
from tactics.window.editing.workbench import Workbench
from tactics.window.roster.open_roster import change
from tactics.window.toolkit.actions import Action
from tactics.window.toolkit.dialogs import Message
from tactics.window.toolkit.shell import Shell
from tactics.words import names


def add(bench: Workbench, roster: Roster, figures: Sequence[Figure]) -> None:
    """A figure that is there already, under the same name, replaces its character if asked."""
    shell, scene = bench.shell, bench.scene
    namesakes = Counter((f.character, f.label) for f in figures)
    known = [
        f
        for f in figures
        if (there := roster.characters.get(f.character))
        and there.figure.name == f.label
        and namesakes[f.character, f.label] == 1
    ]
    linked = [f if f in known else replace(f, character=new_key(f.label)) for f in figures]
    characters = {f.character: enlisted(scene, f, f.character) for f in linked}

    def write(copy: bool) -> None:
        if change(shell, roster.path, lambda _now: characters, copy=copy):
            if fresh := tuple(f for f in linked if f not in known):
                bench.do(ChangeFigures(fresh))
            who = names.listed([f.label for f in figures])
            shell.toast(_("In the roster: {who}.").format(who=who))

    def go() -> None:
        named = [file for f in figures if f.portrait for file in f.portrait.named]
        ask_first(shell, named, write, refers=True)

    if differing := [
        f.label for f in known if characters[f.character] != roster.characters[f.character]
    ]:
        text = _("The roster has other values for {who}. Replace them with those on the board?")
        answer = Action("replace", _("Replace"), go, "return")
        text = text.format(who=names.listed(differing))
        shell.ask(Message(shell, _("Already in the roster"), text, [answer]))
    else:
        go()


def adopt(shell: Shell, path: Path, ready: Character) -> None:
    figure = replace(ready.figure, character=new_key(ready.figure.name))
    if change(shell, path, lambda _now: {figure.character: replace(ready, figure=figure)}):
        shell.toast(_("In the roster: {who}.").format(who=figure.name))


def remove(shell: Shell, path: Path, character: Character) -> None:
    def go() -> None:
        change(shell, path, lambda _now: {character.key: None})

    text = _("{who} is taken out of the roster for good. Figures on a map stay.")
    text = text.format(who=character.figure.name)
    answer = Action("remove", _("Remove"), go, "return")
    shell.ask(Message(shell, _("Remove the character?"), text, [answer]))


def edit(shell: Shell, path: Path, character: Character, rules: str) -> None:
    """On a board of its own, so that the figure's form can be used."""
    figure = replace(character.figure, mark=character.figure.mark or "A")
    scene = replace(empty_scene(character.weapons), rules=rules, figures=(figure,))
    bench = Workbench(shell, Referee.preparing_for(scene))

    def write(_entry: object) -> None:
        nonlocal character
        old, scene = character, bench.truth
        if not scene.figures:
            remove(shell, path, old)
            return
        new = character_of(scene, replace(scene.figures[0], character=old.key))

        def changes(now: Roster) -> Changes:
            if old.key not in now.characters:
                raise TacticsError(_("{who} is no longer in it.").format(who=old.figure.name))
            return {old.key: with_changes(now.characters[old.key], old, new)}

        if change(shell, path, changes):
            character = new

    bench.done = write
    bench.edit(figure)
