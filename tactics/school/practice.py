"""The board of one step of a lesson, as the learner or the stored solution leaves it."""

from dataclasses import replace

from tactics.api import levels
from tactics.engine import commands
from tactics.engine.check import assess_area
from tactics.engine.commands import AreaFire, Command, Fire
from tactics.engine.events import Attacked, Thrown
from tactics.engine.skirmish import commands as orders
from tactics.engine.skirmish import movement
from tactics.formats.lookup import on_the_map
from tactics.formats.values import pick
from tactics.games import changed, game_of
from tactics.games.cones import length_to
from tactics.games.grenades import on_belt
from tactics.games.verdict import BurstVerdict, Shot, Verdict
from tactics.model.board import Light
from tactics.model.figure import Figure
from tactics.model.scene import Scene
from tactics.model.weapon import Weapon
from tactics.referee.referee import HUMAN, Referee
from tactics.referee.roles import GAME_MASTER
from tactics.school.lesson_schema import LessonMove, Step
from tactics.system.errors import TacticsError
from tactics.system.i18n import _

SEED = 1  # a step starts the same every time
_DEEDS = {
    Fire: "fire",
    AreaFire: "fire",
    commands.Throw: "throw",
    orders.Move: "move",
    orders.TakeCover: "take_cover",
    orders.EndTurn: "end_turn",
}


class Practice:
    """Every question of a step is about one shot: its shooter's at its target."""

    def __init__(self, scene: Scene, step: Step) -> None:
        marks = [figure.mark for figure in scene.figures]
        if len(marks) < 2:
            raise TacticsError(_("a lesson needs a shooter and a target on its map."))
        self.shooter = pick(step.shooter or ("S" if "S" in marks else marks[0]), marks)
        marks.remove(self.shooter)
        self.target = pick(step.target or marks[0], marks)
        self.referee = self._referee_for(scene)
        self.begun = 0
        self.grenade = step.grenade and pick(
            step.grenade, [each.name for each in on_belt(scene, scene.by_mark[self.shooter])]
        )
        self.blind = False
        self.cone: AreaFire | None = None

    def _referee_for(self, scene: Scene) -> Referee:
        return Referee.preparing_for(scene)

    @property
    def scene(self) -> Scene:
        return self.referee.view(GAME_MASTER).scene

    def begin(self) -> None:
        """What has been played so far is the setup: it is no deed, and cannot be undone."""
        self.referee = self._referee_for(self.scene)

    def _attacks(self) -> list[Attacked]:
        return [event for event in self._events() if isinstance(event, Attacked)]

    def _events(self) -> list[object]:
        """In a fight the computer shoots too, so a step asks only for its deeds."""
        entries = self.referee.entries if self.referee.preparing else []
        return [frame.event for entry in entries for frame in entry.frames]

    @property
    def thrown(self) -> Weapon | None:
        """The latest grenade."""
        events = reversed(self._events())
        return next((event.grenade for event in events if isinstance(event, Thrown)), None)

    @property
    def deeds(self) -> set[str]:
        return {deed for deed, did in (("fire", self._attacks()), ("throw", self.thrown)) if did}

    @property
    def halves(self) -> int | None:
        return None

    @property
    def verdict(self) -> Verdict | None:
        """Once the target is down, the shot that did it."""
        scene = self.scene
        shooter, target = scene.by_mark.get(self.shooter), scene.by_mark.get(self.target)
        if shooter is None or target is None:
            return None
        fired = [event.attack for event in self._attacks() if isinstance(event.attack, Verdict)]
        if fired and target.down:
            return fired[-1]
        return game_of(scene).assess(scene, Shot(shooter, target, self.blind))

    @property
    def burst(self) -> BurstVerdict | None:
        """The latest that was fired, or else the one that is laid."""
        fired = [e.attack for e in self._attacks() if isinstance(e.attack, BurstVerdict)]
        if fired:
            return fired[-1]
        laid = self.cone if self.shooter in self.scene.by_mark else None
        return assess_area(self.scene, laid) if laid else None

    def figure(self, mark: str) -> Figure:
        return self.scene.by_mark[pick(mark, list(self.scene.by_mark))]

    def play(self, move: LessonMove) -> None:
        if command := self.prepare(move):
            self.referee.seed = SEED
            self.referee.command(command)

    def prepare(self, move: LessonMove) -> Command | None:
        """Take aim as the move says, or give the command that carries it out."""
        scene = self.scene
        if move.blind is not None:
            self.blind = move.blind
        elif move.cone:
            shooter = self.figure(self.shooter)
            if shooter.body.holds(on_the_map(scene.board, move.cone)):
                raise TacticsError(_("a cone cannot be aimed at the shooter's own square."))
            length = length_to(scene, shooter, move.cone)
            self.cone = AreaFire(self.shooter, move.cone, length)
        elif move.name is not None:
            if self.cone is None:
                raise TacticsError(_("lay a cone before naming its targets."))
            named = (*self.cone.targets, self.figure(move.name).mark)
            self.cone = replace(self.cone, targets=named)
        else:
            return self._command(move)
        return None

    def _command(self, move: LessonMove) -> Command:
        scene = self.scene
        if move.figure is not None:
            changes = move.changes
            if move.weapon is not None:
                changes["weapon"] = pick(move.weapon, list(scene.weapons))
            return commands.PutFigure(changed(self.figure(move.figure), changes))
        if move.remove is not None:
            return commands.RemoveFigure(self.figure(move.remove).mark)
        if move.throw:
            weapon = pick(move.throw.weapon, list(scene.weapons))
            return commands.Throw(self.shooter, weapon, on_the_map(scene.board, move.throw.at))
        if move.door:
            return commands.UseDoor(on_the_map(scene.board, move.door))
        if move.game or move.light:
            light = Light[move.light.upper()] if move.light else scene.board.light
            metres = scene.board.metres_per_square
            rules = move.game or scene.rules
            return commands.Configure(scene.title, rules, light, metres, scene.options)
        if move.do != "fire":
            raise TacticsError(_("this move needs a lesson with fight = true."))
        return self.cone or Fire(self.shooter, self.target, self.blind)


class FightPractice(Practice):
    """The learner plays the shooter's side, and the computer the others."""

    def _referee_for(self, scene: Scene) -> Referee:
        self._side = own = scene.by_mark[self.shooter].side
        if own is None or len(scene.sides) < 2:
            raise TacticsError(_("a fight needs two sides, with the shooter on one of them."))
        players = {side: HUMAN if side == own else levels.DEFAULT for side in scene.sides}
        referee = Referee(scene, players, SEED, fog=False)
        while not referee.round:
            referee.submit(GAME_MASTER, orders.Ready())
        return referee

    def begin(self) -> None:
        self.begun = len(self.referee.entries)

    @property
    def deeds(self) -> set[str]:
        own = (e for e in self.referee.entries[self.begun :] if e.side == self._side)
        return {_DEEDS.get(type(entry.order), "") for entry in own}

    @property
    def halves(self) -> int | None:
        turn = self.referee.view(GAME_MASTER).turn
        return turn.halves if turn and turn.mark == self.shooter else 0

    def play(self, move: LessonMove) -> None:
        if order := self.order(move):
            self.referee.submit(GAME_MASTER, order)

    def order(self, move: LessonMove) -> orders.Order | None:
        fight = self.referee.view(GAME_MASTER)
        if move.do in ("take_cover", "end_turn"):
            return orders.TakeCover() if move.do == "take_cover" else orders.EndTurn()
        if move.figure and move.to and len(move.changes) == 1:
            figure = self.figure(move.figure)
            if fight.turn is None or figure != fight.active:
                raise TacticsError(_("it is not this figure's turn; raise its initiative."))
            ways = movement.reach(fight.scene, figure, fight.turn)
            if move.to not in ways.squares:
                raise TacticsError(_("the figure cannot reach that square in this turn."))
            return orders.Move(ways.path(move.to))
        command = self.prepare(move)
        if command is None or isinstance(
            command, Fire | AreaFire | commands.Throw | commands.UseDoor
        ):
            return command
        return orders.Intervene(command)
