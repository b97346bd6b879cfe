"""Computer against computer, with no window."""

from collections.abc import Callable, Generator, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from tactics.api import levels
from tactics.api.levels import PARTNERS
from tactics.engine.skirmish.setup import fightable, with_sides
from tactics.engine.skirmish.swapping import swapped
from tactics.engine.skirmish.view import Ending
from tactics.formats.fight import SUFFIX
from tactics.formats.files import write_atomically
from tactics.lab import bots, workers
from tactics.model.figure import Figure
from tactics.model.geometry import Square, square_at
from tactics.model.scene import Scene
from tactics.referee.referee import Referee
from tactics.referee.roles import GAME_MASTER
from tactics.referee.saves import fight_text
from tactics.sight import compiled

_WORTH_A_PROCESS = 4  # games; starting one costs about as much
_WORTH_COMPILING = 10  # games for each process; fewer do not pay for importing numba


class Sparring(NamedTuple):
    partner: str
    side: str
    seat: int  # the side's number, since its name may not suit a file


class _Variant(NamedTuple):
    swapped: bool = False
    second: bool = False
    sparring: Sparring | None = None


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
    ending: Ending = Ending.LAST_STANDING
    sparring: Sparring | None = None

    @property
    def file_name(self) -> str:
        name = f"game-{self.seed}"
        if self.swapped:
            name += "-swapped"
        if self.second:
            name += "-against"
        if self.sparring:
            name += f"-{self.sparring.partner}-{self.sparring.seat}"
        return name + SUFFIX


def play(
    scene: Scene, players: Mapping[str, str], seed: int, stopped: Callable[[], bool] = bool
) -> Referee:
    """A whole fight, unless stopped. A side that `players` leaves out gets the default level."""
    everybody = {side: players.get(side, levels.DEFAULT) for side in with_sides(scene).sides}
    referee = levels.seat_levels(Referee(scene, everybody, seed, fog=scene.mission.fog))
    bots.seat(referee)
    referee.advance(lambda think, view: None if stopped() else think(view))
    return referee


def _record(referee: Referee, variant: _Variant) -> PlayedGame:
    end, attacks = referee.view(GAME_MASTER), list(referee.attacks())
    assert end.result is not None
    harms = [*(e.outcomes for e in attacks), *(e.outcomes for e in referee.throws())]
    felled = (o.defender.target for outcomes in harms for o in outcomes if o.felled)
    return PlayedGame(
        seed=referee.seed,
        swapped=variant.swapped,
        winner=end.result.winner,
        rounds=end.round,
        survivors=tuple(f.mark for f in (*end.scene.figures, *end.escaped) if not f.down),
        fell=tuple(
            square_at(f.body.middle) for f in felled if isinstance(f, Figure) and not f.down
        ),
        fired=tuple(event.attack.origin for event in attacks if event.attack.shots),
        second=variant.second,
        ending=end.result.why,
        sparring=variant.sparring,
    )


class Batch:
    """Games as they finish. Each hangs on its seed alone, however the work is shared.

    Raises TacticsError if the scene cannot be fought. `against` is a second version, played seed
    by seed beside the first, so that a batch which is cut short still has pairs. `sparring` adds a
    game to each seed for every sparring partner on every side of the first version.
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
        sparring: bool = False,
    ) -> None:
        self._scenes: dict[_Variant, Scene] = {}
        for second, version in ((False, scene), (True, against)):
            if version is not None:
                fightable(version)
                self._scenes[_Variant(False, second)] = version
                if swap:
                    self._scenes[_Variant(True, second)] = swapped(version)
                    fightable(self._scenes[_Variant(True, second)])
        for seat, side in enumerate(with_sides(scene).sides if sparring else (), 1):
            for partner in PARTNERS:
                self._scenes[_Variant(sparring=Sparring(partner, side, seat))] = scene
        self._players, self._seeds, self._folder = dict(players), seeds, folder
        self.total = len(seeds) * len(self._scenes)
        cores = workers.cores()
        self.jobs = max(1, min(jobs or cores, cores, self.total // _WORTH_A_PROCESS))
        self._here = in_process and self.jobs == 1
        self.cancelled = False  # a plain flag, since a lock is not safe in a signal handler

    def cancel(self) -> None:
        """Safe from any thread. Games under way are dropped."""
        self.cancelled = True

    def _play(self, seed: int, variant: _Variant, stopped: Callable[[], bool] = bool) -> Referee:
        bout = variant.sparring
        players = {bout.side: bout.partner} if bout else self._players
        return play(self._scenes[variant], players, seed, stopped)

    def replayed(self, game: PlayedGame) -> Referee:
        """One of its games again, order for order."""
        return self._play(game.seed, _Variant(game.swapped, game.second, game.sparring))

    def _work(self, task: tuple[int, _Variant]) -> tuple[PlayedGame, str] | None:
        """A game and the text of its save, or None if it was stopped. It may run in a worker."""
        if self.total >= _WORTH_COMPILING * self.jobs:
            compiled.load()
        referee = self._play(*task, lambda: self.cancelled)
        if referee.result is None:
            return None
        game = _record(referee, task[1])
        return game, fight_text(referee, self._folder / game.file_name) if self._folder else ""

    def __iter__(self) -> Generator[PlayedGame, None, None]:
        tasks = ((seed, variant) for seed in self._seeds for variant in self._scenes)
        if self._here:
            results = (self._work(task) for task in tasks)
        else:
            results = workers.run_in_processes(self._work, tasks, self.jobs, lambda: self.cancelled)
        with closing(results):
            for result in results:
                if result is None or self.cancelled:
                    return
                game, text = result
                if self._folder:
                    write_atomically(self._folder / game.file_name, text)
                yield game
