"""How often the grid of a picture is found: `python -m benchmarks.picture_grids FOLDER [SEED]`.

FOLDER holds `maps` and `more-maps`, other people's files. Each picture is tried as it is, and then
rescaled, cropped, packed again and given a name that says nothing.
"""

import base64
import io
import json
import random
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from tactics.formats import picture_map
from tactics.formats.survey import Grid

Truth = tuple[float, float, float] | None  # pixels to a square, and a crossing
KNOWN: dict[str, Truth] = {
    "more-maps/pictures/beach.jpg": (42.5, 31.5, 19.5),
    "more-maps/pictures/north-rooms.jpg": (66.25, 36.25, 58.25),
    "more-maps/pictures/paved-room.jpg": (75, 58, 39),
    "more-maps/pictures/campsite.jpg": (88.1, 0, 0),
    "maps/uvtt/dd_no_walls_webp.dd2vtt": (256, 0, 0),
    "maps/uvtt/dd_red_tower_cropped.dd2vtt": (128, 0, 0),
    "more-maps/foundry/bm_orb_tavern_4.jpg": None,
}
VARIANTS = 9


def picture(path: Path) -> Image.Image:
    data = path.read_bytes()
    data = base64.b64decode(json.loads(data)["image"]) if path.suffix == ".dd2vtt" else data
    return Image.open(io.BytesIO(data)).convert("RGB")


def variants(
    image: Image.Image, truth: Truth, rng: random.Random
) -> Iterator[tuple[Image.Image, Truth]]:
    yield image, truth
    for _n in range(VARIANTS):
        scale = rng.uniform(0.55, 1.4)
        left, top, right, bottom = (rng.randrange(side // 10) for side in image.size * 2)
        width = int((image.width - left - right) * scale)
        height = int((image.height - top - bottom) * scale)
        box = (left, top, left + width / scale, top + height / scale)
        moved = truth and (truth[0] * scale, (truth[1] - left) * scale, (truth[2] - top) * scale)
        yield image.resize((width, height), Image.Resampling.LANCZOS, box), moved


def is_right(grid: Grid | None, truth: Truth) -> bool:
    """Within half a percent and 3 pixels; or no grid, where there is none."""
    assert grid
    if truth is None or grid.source == "guess":
        return truth is None and grid.source == "guess"
    step, *crossing = truth
    apart = [(found - true) % step for found, true in zip(grid.offset, crossing, strict=True)]
    return abs(grid.pixels_per_square / step - 1) <= 0.005 and all(
        min(gap, step - gap) <= 3 for gap in apart
    )


def main(folder: Path, seed: int) -> None:
    rng = random.Random(seed)
    with tempfile.TemporaryDirectory() as scratch:
        for name, known in KNOWN.items():
            right, took, misses = 0, 0.0, []
            for image, truth in variants(picture(folder / name), known, rng):
                path = Path(scratch, "map" + rng.choice((".jpg", ".png", ".webp")))
                image.save(path, quality=rng.randint(70, 92), compress_level=1, method=0)
                start = time.process_time()
                grid = picture_map.read(path).grid
                took += time.process_time() - start
                right += is_right(grid, truth)
                misses += [] if is_right(grid, truth) else [f"  {grid}, for {truth}"]
            tried = VARIANTS + 1
            print(f"{name}: {right} of {tried}, {took / tried:.2f} s each", *misses, sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 1)
