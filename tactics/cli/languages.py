"""`--lang`, and help and usage errors in the chosen language."""

from copy import deepcopy

import click
from click import core, decorators, exceptions, formatting, parser

from tactics.system import i18n
from tactics.system.errors import TacticsError, shown
from tactics.system.i18n import _


def without_lang(arguments: list[str]) -> list[str]:
    """Obey `--lang` and take it out, before Click words any help or error."""
    left, words = [], iter(arguments)
    for word in words:
        name, equals, code = word.partition("=")
        if word == "--":
            left += [word, *words]
        elif name != "--lang":
            left.append(word)
        elif (code := code if equals else next(words, "")) in i18n.LANGUAGES:
            i18n.use(code)
        else:
            cause = _("{value} is not one of: {known}.")
            known = ", ".join(i18n.LANGUAGES)
            raise TacticsError("--lang: " + cause.format(value=shown(code), known=known))
    return left


def translate_click() -> None:
    """Click asks the process's gettext, which wants a .mo on disk and knows no `--lang`."""
    for module in (core, decorators, exceptions, formatting, parser):
        vars(module).update(_=_, ngettext=i18n.ngettext)


def translated(command: click.Command) -> click.Command:
    """A copy, so that the command itself keeps the English that the catalogue is asked for."""
    command = deepcopy(command)
    command.help = command.short_help = _(command.help or "")
    for parameter in command.params:
        parameter.help = _(parameter.help or "")
    return command
