"""What each screen of the window puts on the table."""

from dataclasses import replace

from tactics.engine.events import Attacked, Thrown
from tactics.engine.secrecy import is_imported
from tactics.games.verdict import BurstVerdict, Verdict
from tactics.model.named import outside
from tactics.model.scene import Scene
from tactics.referee.referee import Referee
from tactics.system.i18n import N_
from tactics.web.showing import PREPARING, Showing
from tactics.window.board.screen import BoardScreen
from tactics.window.preparation.preparing import PreparingScreen
from tactics.window.preparation.screen import ScenarioScreen
from tactics.window.school.lesson import LessonScreen
from tactics.window.school.quiz import QuizScreen
from tactics.window.skirmish.replay import ReplayScreen
from tactics.window.skirmish.screen import SkirmishScreen
from tactics.window.skirmish.seat_tool import SeatTool
from tactics.window.skirmish.table import TableScreen
from tactics.window.toolkit.shell import Screen

_PAUSED = N_("The fight is paused while the host looks back over it.")


def board_of(screen: Screen) -> BoardScreen | None:
    """Of a screen whose board the pages can show."""
    board = screen.board if isinstance(screen, LessonScreen) else screen
    return board if isinstance(board, TableScreen | QuizScreen) else None


class OnShow:
    def __init__(self) -> None:
        self.source: Referee | Showing | None = None
        self.unveiled: Screen | None = None  # a preparation that is shown although it has secrets
        self._key: tuple[object, ...] = ()
        self._fired: tuple[object, object] = None, None  # the latest attack, and the aim then

    @staticmethod
    def secret(screen: Screen) -> bool:
        """A preparation shows all, which would spoil a map or a mission to be played in fog."""
        if not isinstance(screen, ScenarioScreen):
            return False
        if screen.shell.parked:  # a fight waits, whose secrets this board may hold
            return True
        mission = screen.scene.mission
        return is_imported(screen.scene) or (
            mission.fog and bool(mission.objectives or mission.deploy)
        )

    def _stale(self, *key: object) -> bool:
        """By identity, since comparing scenes and verdicts is dear."""
        old, self._key = self._key, key
        return len(old) != len(key) or any(a is not b for a, b in zip(old, key, strict=True))

    def _notice(self, scene: Scene, text: str) -> None:
        if self._stale(text):
            self.source = Showing(scene, notice=text)

    def update(self, screen: Screen, *, withheld: bool, bare: bool) -> None:
        """`bare` leaves out the pictures from outside the scene's folder."""
        board = board_of(screen)
        if isinstance(screen, ReplayScreen):
            if not screen.referee.result:  # nothing would save an order, or play the computer
                self._notice(screen.referee.scene, _PAUSED)
            elif self.source is not screen.referee:
                self.source, self._key = None, ()
        elif board is None:
            self.source, self._key = None, ()
        elif withheld or (self.secret(screen) and self.unveiled is not screen):
            self._notice(board.scene, PREPARING)
        elif isinstance(board, SkirmishScreen):
            self.source, self._key = board.referee, ()
        elif isinstance(board, QuizScreen):
            self._quiz(board)
        elif isinstance(board, PreparingScreen):
            self._preparation(board, bare=bare)

    def _quiz(self, screen: QuizScreen) -> None:
        tool, question = screen.tool, screen.tool.question
        if not self._stale(question, tool.given, tool.ruled):
            return
        scene, verdict = question.scene, question.verdict
        if tool.given:
            self.source = Showing(scene, verdict.shooter, verdict, caption=question.answered)
        else:
            line = (verdict.line.start, verdict.line.end) if tool.ruled else None
            self.source = Showing(scene, verdict.shooter, caption=question.asked, line=line)

    def _preparation(self, screen: PreparingScreen, *, bare: bool) -> None:
        bench, tool, scene = screen.bench, screen.tool, screen.scene
        attack = tool.attack if isinstance(tool, SeatTool) and not tool.kind.question else None
        aim: object = attack and (attack.shooter.mark, _end_of(attack))
        frames = (frame for entry in screen.referee.entries[-1:] for frame in entry.frames)
        fired = next(
            ((f.event, f.before.scene) for f in frames if isinstance(f.event, Attacked | Thrown)),
            None,
        )
        event = fired and fired[0]
        if event is not self._fired[0]:
            self._fired = event, aim
        if aim != self._fired[1]:  # a result stays up until the aim moves on
            fired = None
        if self._stale(scene, bench.shooter, attack, fired and event, bare):
            self.source = Showing(_bare(scene) if bare else scene, bench.shooter, attack, fired)


def _end_of(attack: Verdict | BurstVerdict) -> object:
    return attack.line.end if isinstance(attack, Verdict) else attack.cone.aim


def _bare(scene: Scene) -> Scene:
    without = scene.without_picture()
    return without if outside(scene.files, "picture") else replace(without, board=scene.board)
