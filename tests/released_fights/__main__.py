"""Has each release save seeded fights, opens them with today's code, and compares every order."""

import json
import os
import subprocess
import sys
import zipfile
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tests.released_fights.comparing import difference

HERE = Path(__file__).parent
RELEASES = {1: "4815511", 2: "261d5a1"}  # by the format that each writes
SETTINGS = ('"entaria"', '"steps"', '"dark"', "lamps =", "squares = 2", "hidden = true")
SETTINGS += ("explore = true", "closed_sheets = true")


def save(version, folder, count):
    with TemporaryDirectory() as scratch:
        code, archive = Path(scratch, "code"), Path(scratch, "code.zip")
        export = ["git", "archive", "-o", archive, RELEASES[version]]
        subprocess.run(export, cwd=HERE.parent.parent, check=True)
        with zipfile.ZipFile(archive) as files:
            files.extractall(code)
        folder.mkdir(parents=True, exist_ok=True)
        saving = [sys.executable, HERE / "saving.py", str(version), folder, str(count)]
        env = {**os.environ, "PYTHONPATH": str(code), "TACTICS_DATA": str(Path(scratch, "data"))}
        subprocess.run(saving, cwd=code, env=env, check=True)


def features(path):
    data, told = (json.loads(each.read_bytes()) for each in (path, path.with_suffix(".json")))
    scenario = "\n".join(data["scenario"])
    found = {"fog" if data["fog"] else "no fog", f"edition {data.get('edition', 1)}"}
    found |= {setting for setting in SETTINGS if setting in scenario}
    found.add("finished" if any(changes.get("result") for changes in told) else "unfinished")
    for order in data["orders"]:
        found.add(order.get("do") or f"edit {order['game_master']}")
        found |= order.keys() & {"real_dice", "why", "call", "blind"}
        if order.get("do") == "move":
            found |= {"reaction fire"} if "dice" in order else set()
            found |= {"free play"} if "mark" in order else set()
    return found


@click.command(help=__doc__)
@click.argument("folder", type=Path)
@click.option("--count", default=300, help="Fights for each release. Those in FOLDER are reused.")
def main(folder, count):
    agreed = True
    for version, commit in RELEASES.items():
        saves = folder.resolve() / str(version)
        if not (saves / f"{count - 1:03}.json").exists():
            save(version, saves, count)
        paths = sorted(saves.glob("*.fight"))
        differences = [*filter(None, map(difference, paths))]
        having = Counter(feature for path in paths for feature in features(path))
        click.echo(f"{commit}: {len(paths) - len(differences)} of {len(paths)} fights agree.")
        click.echo("With " + ", ".join(f"{key}: {n}" for key, n in sorted(having.items())))
        for each in differences:
            click.echo(each)
        agreed &= not differences
    sys.exit(not agreed)


if __name__ == "__main__":
    main()
