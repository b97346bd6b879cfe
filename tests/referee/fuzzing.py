"""Damages saved fights behind a fresh checksum: python -m tests.referee.fuzzing FILES [SEED].

Each must be refused with a message, or else be told, drawn, undone and played on without a crash.
"""

import json
import random
import sys
import traceback
from collections import Counter
from functools import cache
from pathlib import Path

from tactics.api import levels
from tactics.formats.files import FileError
from tactics.picture.volley import Volley
from tactics.referee.roles import GAME_MASTER, Role
from tactics.referee.saves import fight_text, read_fight
from tests.referee.recording import everything_told, play_on, resealed, varied

ODD = [None, True, False, 0, 1, -1, 2, 7, 999, 10**8, 10**30, 0.5, -1e300, "", "A", "red", "true"]
ODD += ["1/0", "0", "-3", "d20", "\x1b[2J\ud800", "AAAA", [], {}, [0, 0], [99, 99], [[]], {"": {}}]


@cache
def _text(seed):
    return fight_text(varied(seed, 25))


def _places(value):
    keys = list(value) if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _places(value[key])


def damaged(seed):
    rng, data = random.Random(seed), json.loads(_text(seed % 12))
    places = list(_places(data["record"]))
    holder, key = rng.choice(places)
    alike = [h[k] for h, k in places if k == key and isinstance(k, str)] or ODD
    other, other_key = rng.choice(places)
    match rng.randrange(5):
        case 0:
            del holder[key]
        case 1:
            holder[key] = rng.choice(ODD)
        case 2:
            holder[key] = json.loads(json.dumps(rng.choice(alike)))
        case 3 if isinstance(holder, dict) and isinstance(other, dict):
            holder[other_key] = json.loads(json.dumps(other[other_key]))
        case _:
            holder[key] = rng.choice([odd for odd in ODD if type(odd) is type(holder[key])] or ODD)
    return resealed(data)


def use(referee, seed):
    everything_told(referee)
    for report in referee.reports_since(GAME_MASTER, 0):
        if hasattr(report.event, "roll"):
            Volley(report.event, report.before.scene)
    for position in (len(referee.entries), seed % (len(referee.entries) + 1)):
        branch = play_on(referee.branch(position), random.Random(seed), 3)
        if branch.to_act:
            think = levels.computer(branch, branch.to_act, "tactical")
            think(branch.view(Role(branch.to_act)))
        read_fight(fight_text(branch), Path("a.fight"))


def outcome(seed):
    try:
        referee = read_fight(damaged(seed), Path("a.fight"))
    except FileError:
        return "refused"
    use(referee, seed)
    return "opened"


if __name__ == "__main__":
    count, first, found = int(sys.argv[1]), int((sys.argv[2:] or [0])[0]), Counter()
    for seed in range(first, first + count):
        try:
            found[outcome(seed)] += 1
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            print(f"{seed}: {Path(frame.filename).name}:{frame.lineno} {error!r:.150}")
            found["crashed"] += 1
    print(dict(found))
    sys.exit(bool(found["crashed"]))
