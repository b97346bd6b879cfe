"""A scenario full of secrets, and its twin that has none. Players must not tell them apart."""

_OPEN = '''
title = "The crypt"
rules = "{rules}"
[map]
light = "dim"
grid = """
.......#..
.......#..
.......#..
.......#..
"""
walls = [{walls}]
[figures]
S = {{ at = [0, 1], side = "party", weapon = "submachine_gun", initiative = 90{notes} }}
A = {{ at = [5, 1], side = "bandits", health = 200, initiative = 50 }}
'''
_WALL = "{ points = [[6, 0], [6, 3]] }"
_DOORS = """{ points = [[6, 0], [6, 1]] }, { kind = "secret", points = [[6, 1], [6, 2]] },
  { points = [[6, 2], [6, 3]] }, { kind = "secret", points = [[7.5, 1.1], [7.5, 1.9]] }"""
_HIDDEN = """
G = { at = [3, 1], side = "undead", name = "Ghoul", hidden = true, lamp_m = 6, initiative = -50 }
h = { at = [2, 3], side = "bandits", name = "Lurker", hidden = true, initiative = -90 }
[skirmish]
zones.altar = { at = [3, 0], size = [1, 2] }
objectives = [{ side = "undead", kind = "hold", zone = "altar", rounds = 9 }]
"""


def twins(folder, rules="entaria"):
    """The one with secrets first. The ghoul stands in the line from S to A."""
    texts = {
        "secret": _OPEN.format(rules=rules, walls=_DOORS, notes=', notes = "a traitor"') + _HIDDEN,
        "plain": _OPEN.format(rules=rules, walls=_WALL, notes=""),
    }
    for name, text in texts.items():
        (folder / name).mkdir()
        (folder / name / "crypt.toml").write_text(text)
    return [folder / name / "crypt.toml" for name in texts]
