"""Bots that the command line names as FILE:FUNCTION. No other text ever gets here."""

import random
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any

from tactics.api.bots import Bot, BotPlayer, raised
from tactics.api.seat import Seat
from tactics.formats.files import FileError, files_read
from tactics.referee.referee import Referee
from tactics.system.errors import shown, suggestion
from tactics.system.i18n import _


def names_one(player: str) -> bool:
    return ":" in player or player.endswith(".py")


def load(player: str) -> Bot:
    """The file is run anew each time, so that no game hangs on those played before it."""
    file, _colon, name = player.rpartition(":")
    if not name.isidentifier():
        raise FileError(Path(player), "", _("name the bot as FILE:FUNCTION."))
    path, module = Path(file), ModuleType("tactics_bot")
    if not path.is_file():
        raise FileError(path, "", _("there is no such file."))
    module.__file__, sys.modules[module.__name__] = file, module
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)  # for the modules beside it
    try:
        with files_read(path), redirect_stdout(sys.stderr):
            exec(compile(path.read_bytes(), file, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise FileError(path, "", _("it raised {error}").format(error=raised(error))) from None
    functions = {key: value for key, value in vars(module).items() if callable(value)}
    if name not in functions:
        cause = _("it has no function {name}. {hint}")
        raise FileError(path, "", cause.format(name=shown(name), hint=suggestion(name, functions)))

    def quiet(seat: Seat) -> Mapping[str, Any]:
        with redirect_stdout(sys.stderr):  # what it prints must not spoil the JSON
            order: Mapping[str, Any] = functions[name](seat)
        return order

    return quiet


def seat(referee: Referee) -> None:
    for side, player in referee.players.items():
        if names_one(player):
            random.seed(f"bots {referee.seed}")  # so that a game can be played again
            referee.computers[side] = BotPlayer(referee, side, player, load(player))
