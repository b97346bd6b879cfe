"""The screen of a fight in progress: who may act, with which tool, and what happens between."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from tactics import ai
from tactics.engine.commands import AreaFire, Command, Fire, Throw
from tactics.engine.events import Edited, Event
from tactics.engine.skirmish import commands
from tactics.errors import TacticsError
from tactics.formats.fight import SUFFIX, taken_along
from tactics.i18n import _
from tactics.model.dice import Dice
from tactics.model.scene import Scene
from tactics.picture import palette
from tactics.referee.referee import Referee
from tactics.referee.roles import GAME_MASTER, Role
from tactics.referee.saves import save_fight
from tactics.ui.aiming.bursting import Bursting
from tactics.ui.aiming.shooting import Shooting
from tactics.ui.board import forms
from tactics.ui.board.outside import ask_first
from tactics.ui.board.tool import Tool, rail_of
from tactics.ui.editing.painting import Brush, Eraser
from tactics.ui.editing.placing import Doors, Lighting, Placing
from tactics.ui.editing.tool import EditingTool
from tactics.ui.editing.workbench import Workbench
from tactics.ui.roster.tool import Casting
from tactics.ui.roster.writing_back import write_back
from tactics.ui.skirmish import session
from tactics.ui.skirmish.acting import Acting
from tactics.ui.skirmish.muster import Curtain, ResultDialog
from tactics.ui.skirmish.post import FightPost
from tactics.ui.skirmish.replay import ReplayScreen
from tactics.ui.skirmish.stage import Stage
from tactics.ui.skirmish.tool import Deploying, Waiting
from tactics.ui.skirmish.watching import Watching
from tactics.ui.storage import folders
from tactics.ui.toolkit.actions import Action
from tactics.ui.toolkit.dialogs import Message
from tactics.ui.toolkit.file_dialog import FileDialog
from tactics.ui.toolkit.shell import Shell
from tactics.ui.toolkit.widgets import Widgets


class _Interventions:
    """Lets the range's tools edit a fight."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage

    @property
    def scene(self) -> Scene:
        return self._stage.referee.view(GAME_MASTER).scene

    def do(self, command: Command, dice: Dice) -> Event:
        assert not isinstance(command, Fire | AreaFire | Throw)
        self._stage.referee.submit(self._stage.role, commands.Intervene(command))
        return Edited(command)


class SkirmishScreen(Stage):
    """A lesson's fight is a practice from some entry on, with no saves and no game master."""

    def __init__(
        self,
        shell: Shell,
        referee: Referee,
        seated: str | None = None,
        *,
        practice_from: int | None = None,
    ) -> None:
        super().__init__(shell, ai.seat_levels(referee, unknown=ai.DEFAULT))
        self._practice_from, self._kept = practice_from, practice_from is None
        self.bench = Workbench(shell, _Interventions(self))
        self.calls = self.bench.calls
        self.calls.stand = self._set_situation
        self.post = post = FightPost(self, self.calls)
        self.turn_tools = [Acting(post), Shooting(post), Bursting(post), Watching(post)]
        parts = (self.bench, self.view, self.composer)
        self._master_tools = [tool(*parts) for tool in (Placing, Doors, Brush, Eraser, Lighting)]
        self.casting = Casting(*parts, lambda: self.referee.view(GAME_MASTER).escaped)
        self._chosen: Tool = self.turn_tools[0]
        self._waiting, self._deploying = Waiting(post, self.sum_up), Deploying(post)
        self._thinker = session.Thinker(referee)
        self._seated = seated or next(iter(self._people), None)  # whose knowledge is on the screen
        self._unsure = len(self._people) > 1 and not seated  # of who sits there, until asked
        self._turn: object = None
        self._autosaver, self._summed_up = session.Autosaver(referee, shell.backlog), False
        self.tool = self._waiting

    @property
    def _people(self) -> list[str]:
        return [side for side in self.referee.sides if side not in self.referee.computers]

    @property
    def mastering(self) -> bool:
        return self.post.mastering

    @property
    def viewer(self) -> str | None:
        over = self.referee.result and not self.playback.report
        return None if self.mastering or over else self._seated

    @property
    def _changing_seats(self) -> bool:
        other = self._unsure or self.referee.to_act != self._seated
        return self.persons_turn and other and self.referee.fog and not self.mastering

    @property
    def _veiled(self) -> bool:
        return self._unsure and self.referee.fog and not (self.mastering or self.referee.result)

    @property
    def persons_turn(self) -> bool:
        return self.referee.to_act in self._people

    def _set_situation(self, value: int) -> None:
        scene = self.bench.history.scene
        options = replace(scene.options, situation=value)
        self.bench.do(replace(forms.settings(scene), options=options))

    def _announce(self) -> None:
        scene = self.bench.history.scene
        options = replace(scene.options, announce_edits=not scene.options.announce_edits)
        self.bench.do(replace(forms.settings(scene), options=options))

    def _tool_now(self) -> Tool:
        if isinstance(self._chosen, EditingTool) and not self.referee.result:
            return self._chosen
        if self.playback.report or not self.persons_turn or self._changing_seats:
            return self._waiting
        if not self.mastering:
            self._seated = self.referee.to_act
        known = self.post.known
        if known.deploying or known.active is None:
            return self._deploying
        if self._turn != (turn := (known.round, known.active.mark)):
            self._turn, self._chosen = turn, self.turn_tools[0]
            for tool in self.turn_tools:
                tool.reset()
        if not self._chosen.offered:
            self._chosen = self.turn_tools[0]
        return self._chosen

    def show_latest(self, role: Role) -> None:
        super().show_latest(role)
        self.tool = self._tool_now()

    def _pass(self, side: str) -> None:
        role = self.role
        self.referee.submit(
            Role(side), commands.EndTurn() if self.referee.round else commands.Ready()
        )
        self.show_latest(role)

    def _computer_plays(self, side: str) -> None:
        role = self.role
        try:
            if self._thinker.play_one():
                self.show_latest(role)
        except Exception:
            self._pass(side)  # report the fault once, rather than ask the same question for ever
            raise

    def _carry_on(self) -> bool:
        """Do whatever needs no person. True while there is more of that."""
        referee, side = self.referee, self.referee.to_act
        if referee.result and not self._summed_up:
            self.autosave()
            self.sum_up()
        self._summed_up = referee.result is not None
        if side is None or self.mastering:
            return False
        if not referee.round and side not in referee.scene.mission.deploy:
            self._pass(side)
        elif not self.persons_turn:
            self._computer_plays(side)
        elif self._changing_seats:
            self.shell.toast("")
            scene = referee.view(Role(side)).scene
            self.shell.ask(Curtain(self.shell, scene, side, partial(self._seat, side)))
        else:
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
        if self._kept:
            self._autosaver.tick(seconds)
        self.tool = self._tool_now()
        return (not self.shell.asking and self.tool.advance(seconds)) or moving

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
        return not self._kept or self._autosaver.catch_up()

    def _save(self, then: Callable[[], object] = lambda: None) -> None:
        def chosen(path: Path) -> None:
            named = taken_along(self.referee.scene, path)
            ask_first(self.shell, named, partial(write, path), refers=True)

        def write(path: Path, copy: bool) -> None:
            self.referee.record_undoing(looked=self.mastering)
            try:
                save_fight(self.referee, path, copy=copy)
            except TacticsError as error:
                self.shell.ask(Message(self.shell, _("The fight is not saved"), str(error)))
            else:
                self._autosaver.saved_by_hand()
                self.shell.toast(_("Saved as {path}").format(path=path))
                then()

        name = folders.file_name(self.title) + SUFFIX
        self.shell.ask(FileDialog(self.shell, _("Save the fight"), [SUFFIX], chosen, name))

    def leave(self, then: Callable[[], object]) -> None:
        def go() -> None:
            self._autosaver.close()
            then()

        self.referee.record_undoing(looked=self.mastering)
        if self.autosave():
            go()
            return
        text = _(
            "The fight could not be saved automatically. Save it under a name first, or it is lost."
        )
        answers = [
            Action("discard", _("Leave anyway"), go, "n"),
            Action("save", _("Save"), partial(self._save, go), "return"),
        ]
        self.shell.ask(Message(self.shell, _("Leave the fight?"), text, answers))

    def rescue(self) -> Path | None:
        return self._autosaver.path if self.autosave() else None

    def dropped(self, path: Path) -> bool:
        return self.mastering and self.casting.receive(path, self._use)

    def _undo(self) -> None:
        self.referee.undo(self.role)
        self.playback.stop()

    def _master(self) -> None:
        self.tool.abandon()
        self.referee.record_undoing(looked=self.mastering)
        self.post.mastering, self._chosen = not self.mastering, self.turn_tools[0]
        self._autosaver.looking = self.mastering and self.referee.fog
        self._unsure = len(self._people) > 1 and self.persons_turn
        self.playback.stop()

    def _replay(self) -> None:
        eyes = None if self.viewer is None or not self.referee.fog else [self.viewer]
        dice = self.calls.real_dice
        self.leave(
            lambda: self.shell.show(replay_of(self.shell, self.referee, eyes, real_dice=dice))
        )

    def sum_up(self) -> None:
        more = [
            replace(self.shell.common()[0], keys="h", icon=""),
            Action("replay", _("Replay"), self._replay, "p"),
            Action("again", _("Fight again"), lambda: self.shell.muster(self.referee.scene), "a"),
        ]
        truth = self.referee.view(GAME_MASTER)
        more += [a for a in [write_back(self.shell, truth.scene, truth.escaped)] if a.enabled]
        if self._kept:  # a lesson's strip says how it goes on
            self.shell.ask(ResultDialog(self.shell, self.referee, more))

    def bar(self) -> tuple[list[Action], list[Action]]:
        home, browse, helping = self.shell.common()
        referee, mastering = self.referee, self.mastering
        own = (mastering or self.viewer is not None) and self.happened > (self._practice_from or 0)
        undo = Action(
            "undo", _("Undo"), self._undo, "ctrl+z", "undo", own and referee.can_undo(self.role)
        )
        usual = [*self.pace_actions(), *self.view.actions(), helping]
        if not self._kept:
            return [home, browse, undo], usual
        save = Action("save", _("Save the fight"), self._save, "ctrl+s", "save")
        announce = Action(
            "announce",
            _("Announce the game master's hidden edits"),
            self._announce,
            "ctrl+shift+g",
            "flag",
            not referee.result,
            self.scene.options.announce_edits,
        )
        master = Action("master", _("Game master"), self._master, "ctrl+g", "dice", on=mastering)
        replay = Action("replay", _("Replay"), self._replay, "ctrl+r", "reload", self.happened > 0)
        worded = [replace(action, worded=True) for action in (master, replay)]
        return [home, browse, save, undo], [announce] * (mastering and referee.fog) + worded + usual

    def _use(self, tool: Tool) -> None:
        self.tool.abandon()
        self._chosen = tool
        if active := self.known.active:
            self.bench.select(active)
        self.tool = self._tool_now()

    def rail(self) -> list[Action]:
        acting = self.persons_turn and self.referee.round > 0 and not self.playback.report

        def offered(tool: Tool) -> bool:
            return acting and tool.offered if tool in self.turn_tools else not self.referee.result

        tools = [*self.turn_tools, *[*self._master_tools, self.casting] * self.mastering]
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
    shell: Shell, referee: Referee, eyes: list[str] | None = None, *, real_dice: bool = False
) -> ReplayScreen:
    """With `eyes`, the fight is still in fog: it can be reviewed, but not taken up earlier."""

    def play_on(position: int) -> None:
        screen = SkirmishScreen(shell, referee.branch(position), eyes[0] if eyes else None)
        screen.calls.real_dice = real_dice
        shell.show(screen)

    def ways_out(position: int) -> list[Action]:
        end = _("The result") if referee.result else _("Back to the fight")
        back = Action("resume", end, partial(play_on, len(referee.entries)), "escape", "flag")
        here = Action("branch", _("Play on from here"), partial(play_on, position), "p", "melee")
        return [back] if eyes else [here, back]

    everyone = [None, *referee.sides] if referee.fog else [None]
    return ReplayScreen(shell, referee, eyes or everyone, ways_out)
