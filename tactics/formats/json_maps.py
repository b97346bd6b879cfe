"""Several programs write their maps as `.json`. The keys tell which it was."""

from pathlib import Path

from tactics.formats import tiled, uvtt
from tactics.formats.survey import Reading, Survey


def read(path: Path, reading: Reading) -> Survey:
    return uvtt.read(path, reading) if uvtt.recognised(path) else tiled.read(path, reading)
