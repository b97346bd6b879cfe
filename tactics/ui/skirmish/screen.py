"""The screen of a fight in progress: who may act, with which tool, and what happens between."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from tactics.engine.check import RefusedError
from tactics.engine.commands import AreaFire, Command, Fire, Review
from tactics.engine.events import Edited, Event
from tactics.engine.skirmish import commands
from tactics.engine.skirmish.match import HUMAN, Match, Why
from tactics.errors import TacticsError
from tactics.formats import fight as saves
from tactics.i18n import _
from tactics.model.dice import Dice
from tactics.model.figure import Figure
from tactics.model.scene import Scene
from tactics.picture import palette
from tactics.rules.verdict import Call, Reason
from tactics.ui.board import forms
from tactics.ui.board.tool import Tool, rail_of
from tactics.ui.editing.painting import Brush, Eraser
from tactics.ui.editing.placing import Doors, Lighting, Placing
from tactics.ui.editing.tool import EditingTool
from tactics.ui.editing.workbench import Workbench
from tactics.ui.skirmish import session
from tactics.ui.skirmish.acting import Acting
from tactics.ui.skirmish.aiming import Bursting, Sniping, Watching
from tactics.ui.skirmish.muster import Curtain, ResultDialog
from tactics.ui.skirmish.replay import ReplayScreen
from tactics.ui.skirmish.stage import Stage
from tactics.ui.skirmish.tool import Deploying, TurnTool, Waiting
from tactics.ui.storage import folders
from tactics.ui.toolkit.actions import Action
from tactics.ui.toolkit.dialogs import Message
from tactics.ui.toolkit.file_dialog import FileDialog
from tactics.ui.toolkit.shell import Shell
from tactics.ui.toolkit.widgets import Widgets
from tactics.words import reasons


class _Interventions:
    """Lets the range's tools edit a fight."""

    def __init__(self, match: Match) -> None:
        self._match = match

    @property
    def scene(self) -> Scene:
        return self._match.fight.scene

    def do(self, command: Command, dice: Dice) -> Event:
        if isinstance(command, Fire | AreaFire):
            raise RefusedError(Reason("not_your_turn"))
        self._match.do(commands.Intervene(command))
        return Edited(command)


class SkirmishScreen(Stage):
    def __init__(self, shell: Shell, match: Match, seated: str | None = None) -> None:
        super().__init__(shell, match)
        self.mastering, self._undone = False, 0
        self.bench = Workbench(shell, _Interventions(match))
        self.calls = self.bench.calls
        self.calls.stand = self._set_situation
        self.turn_tools = [tool(self) for tool in (Acting, Sniping, Bursting, Watching)]
        parts = (self.bench, self.view, self.composer)
        self._master_tools = [tool(*parts) for tool in (Placing, Doors, Brush, Eraser, Lighting)]
        self._chosen: TurnTool | EditingTool = self.turn_tools[0]
        self._waiting, self._deploying = Waiting(self), Deploying(self)
        self._thinker = session.Thinker(match)
        people = session.humans(match)
        self._seated = seated or next(iter(people), None)  # whose knowledge is on the screen
        self._unsure = len(people) > 1 and not seated  # of who sits there, until asked
        self._turn: object = None
        self._saved_round, self._summed_up = match.fight.round, False
        self.tool = self._waiting

    @property
    def viewer(self) -> str | None:
        over = self.fight.result and not self.playback.report
        return None if self.mastering or over else self._seated

    @property
    def _changing_seats(self) -> bool:
        side = self.fight.side_to_act
        return (
            self.persons_turn
            and self.fight.fog
            and (self._unsure or side != self._seated)
            and not self.mastering
        )

    @property
    def _veiled(self) -> bool:
        return self._unsure and self.fight.fog and not (self.mastering or self.fight.result)

    @property
    def persons_turn(self) -> bool:
        side = self.fight.side_to_act
        return side is not None and self.match.player(side) == HUMAN

    def call_for(self, shooter: Figure, aim: object) -> Call:
        return self.calls.call_for(shooter, aim) if self.mastering else Call()

    def _set_situation(self, value: int) -> None:
        scene = self.fight.scene
        options = replace(scene.options, situation=value)
        self.bench.do(replace(forms.settings(scene), options=options))

    def _tool_now(self) -> Tool:
        fight = self.fight
        if isinstance(self._chosen, EditingTool) and not fight.result:
            return self._chosen
        if self.playback.report or not self.persons_turn or self._changing_seats:
            return self._waiting
        if fight.deploying or fight.active is None:
            return self._deploying
        if self._turn != (turn := (fight.round, fight.active.mark)):
            self._turn, self._chosen = turn, self.turn_tools[0]
            for tool in self.turn_tools:
                tool.reset()
        if isinstance(self._chosen, TurnTool) and not self._chosen.offered(fight.active):
            self._chosen = self.turn_tools[0]
        return self._chosen

    def give(self, order: commands.Order, dice: Dice | None = None, why: Why | None = None) -> None:
        scene, viewer = self.scene, self.viewer
        try:
            entry = self.match.do(order, dice, why)
        except RefusedError as refused:
            if why is not None or not self.persons_turn:
                raise
            self.shell.toast(reasons.sentence(scene, refused.reason))
            return
        self.calls.next_shot()
        self.playback.start(entry, viewer)
        self.tool = self._tool_now()

    def order(self, order: commands.Order) -> None:
        # Asking for a die would give away a watcher, or somebody in a square fired at blind.
        aimed = isinstance(order, Fire) and isinstance(order.target, str)
        in_sight = aimed or isinstance(order, AreaFire | commands.Strike)
        if self.calls.real_dice and (in_sight or self.mastering or not self.fight.fog):
            forms.ask_for_dice(self.shell, partial(self.give, order))
        else:
            self.give(order)

    def _computer_plays(self) -> None:
        try:
            if choice := self._thinker.poll():
                self.give(choice[0], why=choice[1])
        except Exception:
            # Report the fault once, rather than ask the same question for ever.
            self.give(commands.Ready() if self.fight.deploying else commands.EndTurn())
            raise

    def _carry_on(self) -> bool:
        """Do whatever needs no person. True while there is more of that."""
        fight, side = self.fight, self.fight.side_to_act
        if fight.round > self._saved_round:
            self._saved_round = fight.round
            self.autosave()
        if fight.result and not self._summed_up:
            self.autosave()
            self.sum_up()
        self._summed_up = fight.result is not None
        if side is None or self.mastering:
            return False
        if fight.deploying and side not in fight.scene.mission.deploy:
            self.give(commands.Ready())
        elif not self.persons_turn:
            self._computer_plays()
        elif self._changing_seats:
            self.shell.toast("")
            self.shell.ask(Curtain(self.shell, fight.scene, side, partial(self._seat, side)))
        else:
            self._seated = side
            return False
        return True

    def _seat(self, side: str) -> None:
        self._seated, self._unsure = side, False
        self.playback.stop()
        self.view.point = None
        self.view.fit()  # where the last player looked says where they are

    def advance(self, seconds: float) -> bool:
        moving = super().advance(seconds)
        # Unseen orders take no time, but a frame's worth of them is enough.
        for _order in range(3):
            if self.playback.report or self.shell.asking or not self._carry_on():
                break
            moving = True
        self.tool = self._tool_now()
        return moving

    def draw(self, ui: Widgets) -> None:
        self.tool = self._tool_now()
        if self._veiled:
            ui.surface.fill(palette.BACKDROP)
            ui.text(_("One moment…"), ui.rect.center, 18, anchor="center")
        else:
            super().draw(ui)

    @property
    def scene(self) -> Scene:
        return self.bench.preview or super().scene

    def autosave(self) -> bool:
        try:
            session.autosave(self.match)
        except (TacticsError, OSError) as error:
            self.shell.toast(_("The autosave failed: {cause}").format(cause=error))
            return False
        return True

    def _save(self) -> None:
        def write(path: Path) -> None:
            self._own_up()
            try:
                saves.save_fight(self.match, path)
            except TacticsError as error:
                self.shell.ask(Message(self.shell, _("The fight is not saved"), str(error)))
            else:
                self.shell.toast(_("Saved as {path}").format(path=path))

        name = folders.file_name(self.title) + saves.SUFFIX
        self.shell.ask(FileDialog(self.shell, _("Save the fight"), [saves.SUFFIX], write, name))

    def leave(self, then: Callable[[], object]) -> None:
        self._own_up()
        if not self.match.entries or self.fight.result or self.autosave():
            then()
            return
        text = _(
            "The fight could not be saved automatically. Save it under a name first, or it is lost."
        )
        answers = [
            Action("discard", _("Leave anyway"), then, "n"),
            Action("save", _("Save"), self._save, "return"),
        ]
        self.shell.ask(Message(self.shell, _("Leave the fight?"), text, answers))

    def rescue(self) -> Path | None:
        return session.autosave(self.match)

    def _undo(self) -> None:
        self.match.undo()
        self._undone += self.mastering
        self.playback.stop()

    def _own_up(self) -> None:
        """On leaving the game master's seat, so that the entry is not in the way of Undo."""
        if self.mastering and (self._undone or self.fight.fog) and not self.fight.result:
            self.match.do(commands.Intervene(Review(self._undone)))
        self._undone = 0

    def _master(self) -> None:
        self.tool.abandon()
        self._own_up()
        self.mastering, self._chosen = not self.mastering, self.turn_tools[0]
        self._unsure = len(session.humans(self.match)) > 1 and self.persons_turn
        self.playback.stop()

    def _replay(self) -> None:
        eyes = None if self.viewer is None or not self.fight.fog else [self.viewer]
        dice = self.calls.real_dice
        self.leave(lambda: self.shell.show(replay_of(self.shell, self.match, eyes, real_dice=dice)))

    def sum_up(self) -> None:
        more = [
            replace(self.shell.common()[0], keys="h", icon=""),
            Action("replay", _("Replay"), self._replay, "p"),
            Action("again", _("Fight again"), lambda: self.shell.muster(self.match.scene), "a"),
        ]
        self.shell.ask(ResultDialog(self.shell, self.match, more))

    def bar(self) -> tuple[list[Action], list[Action]]:
        home, browse, helping = self.shell.common()
        own = self.viewer is not None and self.fight.side_to_act == self.viewer
        undoable = self.match.can_undo(None if self.mastering else self.viewer) and (
            self.mastering or own
        )
        return [
            home,
            browse,
            Action("save", _("Save the fight"), self._save, "ctrl+s", "save"),
            Action("undo", _("Undo"), self._undo, "ctrl+z", "undo", undoable),
        ], [
            Action(
                "master",
                _("Game master"),
                self._master,
                "ctrl+g",
                "dice",
                on=self.mastering,
                worded=True,
            ),
            Action(
                "replay",
                _("Replay"),
                self._replay,
                "ctrl+r",
                "reload",
                bool(self.match.entries),
                worded=True,
            ),
            *self.pace_actions(),
            *self.view.actions(),
            helping,
        ]

    def _use(self, tool: TurnTool | EditingTool) -> None:
        self.tool.abandon()
        self._chosen = tool
        if self.fight.active:
            self.bench.select(self.fight.active)
        self.tool = self._tool_now()

    def rail(self) -> list[Action]:
        active = self.fight.active if self.persons_turn and not self.playback.report else None
        tools: list[TurnTool | EditingTool] = [
            *self.turn_tools,
            *self._master_tools * self.mastering,
        ]

        def offered(tool: TurnTool | EditingTool) -> bool:
            if isinstance(tool, TurnTool):
                return bool(active and tool.offered(active))
            return not self.fight.result

        return rail_of(tools, self.tool, self._use, offered)

    def actions(self) -> list[Action]:
        self.tool = self._tool_now()
        if self._veiled:
            return self.shell.common()
        actions = super().actions()
        back = Action("back", _("Back to acting"), partial(self._use, self.turn_tools[0]), "escape")
        return actions and [*actions, back]

    def gestures(self) -> list[tuple[str, str]]:
        return [
            (_("Point at a square"), _("See the way, its cost, and who could shoot whom")),
            (_("Click a square"), _("Move there")),
            (_("Click an enemy twice"), _("Aim, then fire")),
            (_("Click a closed door"), _("Open it, from a square next to it")),
            *super().gestures(),
        ]


def replay_of(
    shell: Shell, match: Match, eyes: list[str] | None = None, *, real_dice: bool = False
) -> ReplayScreen:
    """With `eyes`, the fight is still in fog: it can be reviewed, but not taken up earlier."""

    def play_on(position: int) -> None:
        branch = Match(match.scene, match.players, match.seed, fog=match.start.fog)
        branch.start, branch.entries = match.start, match.entries[:position]
        screen = SkirmishScreen(shell, branch, eyes[0] if eyes else None)
        screen.calls.real_dice = real_dice
        shell.show(screen)

    def ways_out(position: int) -> list[Action]:
        end = _("The result") if match.fight.result else _("Back to the fight")
        back = Action("resume", end, partial(play_on, len(match.entries)), "escape", "flag")
        here = Action("branch", _("Play on from here"), partial(play_on, position), "p", "melee")
        return [back] if eyes else [here, back]

    everyone = [None, *match.fight.scene.sides] if match.start.fog else [None]
    return ReplayScreen(shell, match, eyes or everyone, ways_out)
