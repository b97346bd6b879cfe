"""Fields of fire on hills with houses, beside GDAL's viewshed. All times are processor time.

python -m benchmarks.heights [--gdal PYTHON] [fields] [exposure] [dragging]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import tracemalloc
from dataclasses import replace
from pathlib import Path
from time import process_time

import numpy as np

from benchmarks.dragging import frame_times
from benchmarks.towns import hills, town
from tactics.games import games
from tactics.model.board import Board
from tactics.model.terrain import FULL
from tactics.sight import compiled
from tactics.sight.exposure import exposure, origins
from tactics.sight.field import field_of_fire

ROUNDS, ORIGINS = 10, 20
MODES = "Edge", "Diagonal", "Max", "Min"
MAPS = {"houses with roofs": True, "houses with walls": False}


class Gdal:
    """In a process of its own, which waits while ours works."""

    def __init__(self, process: "subprocess.Popen[str]", folder: Path) -> None:
        assert process.stdin
        assert process.stdout
        self.questions, self.answers, self.file = process.stdin, process.stdout, folder / "map.npy"
        self.mode = MODES[0]
        if not (version := self.answers.readline()):
            raise SystemExit("Name a Python that has GDAL, with --gdal.")
        print("GDAL", json.loads(version))

    def take(self, board: Board) -> None:
        """Walls become very high ground. Of its ways to interpolate, it gets the fastest."""
        np.save(self.file, board.ground / 1000 + FULL[board.terrain] * 1000)
        some, times = places(board, ORIGINS), {}
        for self.mode in MODES:
            times[self.mode] = self.seconds(some)
        self.mode = min(times, key=times.__getitem__)

    def seconds(self, squares: list[tuple[int, int]]) -> float:
        print(json.dumps([str(self.file), self.mode, squares]), file=self.questions, flush=True)
        return float(self.answers.readline())


def places(board: Board, sample: int | None = None) -> list[tuple[int, int]]:
    flat = np.random.default_rng(1).permutation(origins(board, sample))
    return [(at % board.width, at // board.width) for at in flat.tolist()]


def fields(gdal: Gdal, name: str, board: Board) -> None:
    gdal.take(board)
    every, ours, theirs, seen = places(board, ROUNDS * ORIGINS), [], [], 0
    field_of_fire(board, every[0])  # GDAL, too, has its raster ready
    for turn in range(ROUNDS):
        some, began = every[turn::ROUNDS], process_time()
        found = [field_of_fire(board, origin) for origin in some]
        ours.append((process_time() - began) / ORIGINS)
        theirs.append(gdal.seconds(some) / ORIGINS)
        seen += int(np.count_nonzero(found))
    print(
        f"{board.width}², {name}: a field takes {np.mean(ours) * 1000:.2f} ms, "
        f"{sum(ours) / sum(theirs):.2f} of GDAL's {np.mean(theirs) * 1000:.2f} ms, "
        f"and holds {seen / len(every) / board.terrain.size:.0%} of the map"
    )


def whole_map(gdal: Gdal, name: str, board: Board) -> None:
    gdal.take(board)
    began = process_time()
    exposure(replace(board))
    ours, theirs = process_time() - began, gdal.seconds(places(board))
    tracemalloc.start()
    exposure(replace(board))
    peak = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()
    print(
        f"{board.width}², {name}: exposure takes {ours:.1f} s, {ours / theirs:.2f} of GDAL's "
        f"{theirs:.1f} s, and {peak:.0f} MB"
    )


def dragging() -> None:
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    scenes = {name: hills(128, 1, roofs=roofs) for name, roofs in MAPS.items()}
    for rules in games():
        for size in ((1280, 720), (1920, 1080)):
            for name, scene in (scenes | {"the flat town": town(128, 1)}).items():
                times = frame_times(replace(scene, rules=rules), size)
                median, slow = np.percentile(times, (50, 95)) * 1000
                print(
                    f"128², {name}, {rules}, {size[0]}×{size[1]}: a frame of dragging takes "
                    f"{median:.1f} ms, 95th percentile {slow:.1f} ms"
                )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gdal", default=sys.executable, metavar="PYTHON")
    parser.add_argument("parts", nargs="*", default=["fields", "exposure", "dragging"])
    asked = parser.parse_args()
    compiled.want_slopes()
    if not compiled.load():
        raise SystemExit("numba cannot run here")
    command, pipe = [asked.gdal, str(Path(__file__).with_name("viewshed.py"))], subprocess.PIPE
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process,
    ):
        gdal = Gdal(process, Path(folder))
        for name, roofs in MAPS.items():
            for size in (128, 512) if "fields" in asked.parts else ():
                fields(gdal, name, hills(size, 1, roofs=roofs).board)
            if "exposure" in asked.parts:
                whole_map(gdal, name, hills(128, 1, roofs=roofs).board)
    if "dragging" in asked.parts:
        dragging()


if __name__ == "__main__":
    main()
