"""Computer against computer, with no window."""

from collections.abc import Callable, Generator, Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeAlias

from tactics import ai
from tactics.engine.events import Attacked
from tactics.engine.skirmish import paths
from tactics.engine.skirmish.match import Match
from tactics.engine.skirmish.objectives import begin
from tactics.engine.skirmish.swapping import swapped
from tactics.formats.fight import SUFFIX, fight_text
from tactics.formats.files import write_atomically
from tactics.lab import workers
from tactics.model.figure import Figure
from tactics.model.geometry import Square
from tactics.model.scene import Scene
from tactics.sight import field

_WORTH_A_PROCESS = 4  # games; starting one costs about as much
_WORTH_COMPILING = 10  # games for each process; fewer do not pay for importing numba

_Variant: TypeAlias = tuple[bool, bool]  # whether swapped, and whether the second version
_Task: TypeAlias = tuple[int, _Variant]


@dataclass(frozen=True)
class PlayedGame:
    seed: int
    swapped: bool
    winner: str | None  # the squad, wherever it stood
    rounds: int
    survivors: tuple[str, ...]  # on their feet at the end, or out by an exit
    fell: tuple[Square, ...]
    fired: tuple[Square, ...]  # once for each shot or burst
    second: bool = False  # played on the batch's `against`

    @property
    def file_name(self) -> str:
        return f"game-{self.seed}{'-swapped' * self.swapped}{'-against' * self.second}{SUFFIX}"


def play(
    scene: Scene, players: Mapping[str, str], seed: int, stopped: Callable[[], bool] = bool
) -> Match:
    """A whole fight, unless stopped. A side that `players` leaves out gets the default level."""
    match = Match(scene, players, seed, fog=scene.mission.fog)
    match.players = {side: players.get(side, ai.DEFAULT) for side in match.start.scene.sides}
    while (side := match.fight.side_to_act) is not None and not stopped():
        order, why = ai.decide(match.players[side], match.fight.view(side), seed)
        match.do(order, why=why)
    return match


def replayed(scene: Scene, players: Mapping[str, str], game: PlayedGame) -> Match:
    """A game of a batch again, order for order. `scene` is the version that it was played on."""
    return play(swapped(scene) if game.swapped else scene, players, game.seed)


def _record(match: Match, variant: _Variant) -> PlayedGame:
    fight, fell, fired = match.fight, [], []
    assert fight.result is not None
    for frame in match.frames():
        if isinstance(event := frame.event, Attacked):
            if event.attack.shots:
                fired.append(event.attack.shooter.at)
            before = frame.before.scene.by_mark
            fell += [f.at for f in frame.after.scene.figures if f.down and not before[f.mark].down]
    everybody: tuple[Figure, ...] = (*fight.scene.figures, *fight.escaped)
    survivors = tuple(figure.mark for figure in everybody if not figure.down)
    return PlayedGame(
        match.seed, variant[0], fight.result.winner, fight.round, survivors,
        tuple(fell), tuple(fired), variant[1],
    )  # fmt: skip


def _played(
    scenes: Mapping[_Variant, Scene],
    players: Mapping[str, str],
    folder: Path | None,
    compiled: bool,
    task: _Task,
    stopped: Callable[[], bool] = bool,
) -> tuple[PlayedGame, str] | None:
    """A game and the text of its save, or None if it was stopped."""
    if compiled:
        paths.load_compiled()
        field.load_compiled()
    seed, variant = task
    match = play(scenes[variant], players, seed, stopped)
    if match.fight.result is None:
        return None
    game = _record(match, variant)
    return game, fight_text(match, folder / game.file_name) if folder else ""


class Batch:
    """Games as they finish. Each hangs on its seed alone, however the work is shared.

    Raises TacticsError if the scene cannot be fought. `against` is a second version, played seed
    by seed beside the first, so that a batch which is cut short still has pairs.
    """

    def __init__(
        self,
        scene: Scene,
        players: Mapping[str, str],
        seeds: range,
        *,
        jobs: int | None = None,
        swap: bool = False,
        folder: Path | None = None,
        in_process: bool = True,
        against: Scene | None = None,
    ) -> None:
        self._scenes: dict[_Variant, Scene] = {}
        for second, version in ((False, scene), (True, against)):
            if version is not None:
                begin(version, fog=False)
                self._scenes[False, second] = version
                if swap:
                    self._scenes[True, second] = swapped(version)
                    begin(self._scenes[True, second], fog=False)
        self._players, self._seeds, self._folder = dict(players), seeds, folder
        self.total = len(seeds) * len(self._scenes)
        cores = workers.cores()
        self.jobs = max(1, min(jobs or cores, cores, self.total // _WORTH_A_PROCESS))
        self._here = in_process and self.jobs == 1
        self.cancelled = False  # a plain flag, since a lock is not safe in a signal handler

    def cancel(self) -> None:
        """Safe from any thread. Games under way are dropped."""
        self.cancelled = True

    def _results(self) -> Generator[tuple[PlayedGame, str] | None, None, None]:
        tasks = ((seed, variant) for seed in self._seeds for variant in self._scenes)
        compiled = self.total >= _WORTH_COMPILING * self.jobs
        work = partial(_played, self._scenes, self._players, self._folder, compiled)
        if self._here:
            return (work(task, lambda: self.cancelled) for task in tasks)
        return workers.shared_out(work, tasks, self.jobs, lambda: self.cancelled)

    def __iter__(self) -> Generator[PlayedGame, None, None]:
        with closing(self._results()) as results:
            for result in results:
                if result is None or self.cancelled:
                    return
                game, text = result
                if self._folder:
                    write_atomically(self._folder / game.file_name, text)
                yield game
