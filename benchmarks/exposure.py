"""`exposure` of whole maps from a fresh load, beside tcod from every square.

python -m benchmarks.exposure [FILE...]
"""

import sys
import tempfile
import tracemalloc
from pathlib import Path
from time import process_time

import numpy as np
import tcod

import tactics
from benchmarks.towns import town
from tactics.formats.load import open_file
from tactics.formats.save import save
from tactics.sight import compiled
from tactics.sight.index import clear, standable


def compare(path: Path) -> None:
    began = process_time()
    tactics.exposure(tactics.load(path))
    ours = process_time() - began
    board = open_file(path).scene.board
    transparent, counts = clear(board), np.zeros(board.terrain.shape, np.int32)
    origins, algorithm = (
        np.argwhere(standable(board)).tolist(),
        tcod.constants.FOV_SYMMETRIC_SHADOWCAST,
    )
    began = process_time()
    for y, x in origins:
        counts[y, x] = tcod.map.compute_fov(transparent, (y, x), algorithm=algorithm).size
    theirs = process_time() - began
    tracemalloc.start()
    tactics.exposure(tactics.load(path))
    peak = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()
    print(
        f"{path.name}: {ours:.3f} s, {ours / theirs:.2f} of tcod's loop ({theirs:.3f} s), "
        f"{peak:.0f} MB"
    )


def main() -> None:
    began = process_time()
    if not compiled.load():
        raise SystemExit("numba cannot run here")
    print(f"loading the compiled path, once for each process: {process_time() - began:.2f} s")
    with tempfile.TemporaryDirectory() as folder:
        towns = [save(town(n, 1), Path(folder) / f"town-{n}.toml").path for n in (32, 64, 128, 256)]
        tactics.load(towns.pop(0))  # the first load also builds the file format's validators
        for path in [*towns, *map(Path, sys.argv[1:])]:
            compare(path)


if __name__ == "__main__":
    main()
