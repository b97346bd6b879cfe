"""Where the tests find files."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SAMPLES = ROOT / "tests" / "samples"
PUBLIC_MAPS = ROOT.parent / "shared" / "maps"  # other people's; tests of them skip without it
