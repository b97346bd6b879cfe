"""Run with a release on the path, it saves that release's fights: saving.py FORMAT FOLDER COUNT.

So `tactics` and `tests` here are the release's own, not today's.
"""

import contextlib
import json
import random
import sys
from dataclasses import replace
from pathlib import Path

from account import account

from tactics import ai
from tactics.engine import commands as edits
from tactics.engine.skirmish import commands as do
from tactics.engine.skirmish.check import check
from tactics.formats.load import open_text
from tests import fights

FORMAT, FOLDER, COUNT = int(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3])

if FORMAT == 1:
    from tactics.engine.skirmish.match import Match

    from tactics.engine.check import RefusedError
    from tactics.formats.fight import save_fight
    from tactics.model.dice import RealDice
else:
    from tactics.errors import RefusedError, TacticsError

    from tactics.model.kit import Condition
    from tactics.model.scene import Edition
    from tactics.referee.referee import Referee
    from tactics.referee.roles import GAME_MASTER, Role
    from tactics.referee.saves import load_fight, save_fight
from tactics.rules.verdict import Call  # noqa: E402

from tactics.sight.line import Cover  # noqa: E402

WEAPONS = ["rifle", "submachine_gun", "machine_gun", "smart_pistol"]
WEAPONS += ["bow", "musket", "hand_axe", "sword"]
SIDES = {"S": "blue", "T": "blue", "U": "blue", "A": "red", "B": "red", "h": "red", "G": "green"}
BEHIND_A_BODY = '''
map = { grid = """
S..Th
.....
""", light = "dark" }
figures.S = { side = "blue", initiative = 40 }
figures.T = { side = "blue", health = 5, wounds = 5 }
figures.h = { side = "red" }
'''


def some_figure(rng, mark, at, room):
    lines = [f"[figures.{mark}]", f"at = {list(at)}", f'weapon = "{rng.choice(WEAPONS)}"']
    lines += [f'side = "{SIDES[mark]}"'] if mark in SIDES else []
    lines += [f"health = {rng.choice((3, 6, 12))}", f"armour = {rng.randint(0, 2)}"]
    rare = ["size = 1", "shield = 6", "invisible = true", "reloads = 1", 'stance = "prone"']
    if FORMAT == 2:
        rare += ["hidden = true", "lamp_m = 2", 'conditions = [{ name = "dazed", rounds = 2 }]']
        lines += ['carries = ["pistol", "frag_grenade", "smoke_grenade", "smoke_grenade", "flare"]']
        lines += ["squares = 2"] if room else []
    return lines + [line for line in rare if rng.random() < 0.12]


def some_scenario(rng):
    width, height = rng.randint(7, 11), rng.randint(4, 6)
    ground = "." * rng.choice((25, 50)) + "###++/&==%:~*"
    rows = [[rng.choice(ground) for _ in range(width)] for _ in range(height)]
    free = [(x, y) for x in range(width) for y in range(height)]
    large = FORMAT == 2 and rng.random() < 0.3
    corner = [(width - dx, height - dy) for dx in (2, 1) for dy in (2, 1)] if large else []
    marks = ["A", "S", *rng.sample("TUBhGN", rng.randint(1, 5))]
    places = corner[:1] + rng.sample([at for at in free if at not in corner], len(marks) - large)
    for x, y in places + corner:
        rows[y][x] = "."
    x, y = rng.randint(1, width - 3), rng.randint(0, height - 3)
    kinds = ["door", rng.choice(("wall", "low", "window", "secret" if FORMAT == 2 else "door"))]
    walls = [
        f'{{ kind = "{kind}", points = [[{x}, {y + n}], [{x}, {y + n + 1}]] }}'
        for n, kind in enumerate(kinds)
    ]
    lines = [f'rules = "{rng.choice(("entaria", "steps"))}"', "[map]", 'grid = """']
    lines += [*map("".join, rows), '"""', f"metres_per_square = {rng.choice((1, 2, 2, 8))}"]
    lines += [f'light = "{rng.choice(("bright", "bright", "dim", "dark", "dark"))}"']
    lines += [f"walls = [{', '.join(walls[: rng.randint(0, 2)])}]"]
    glare = rng.choice(("true", "false"))
    lamp = f"lamps = [{{ at = {list(rng.choice(places))}, radius_m = 3, glare = {glare} }}]"
    lines += [lamp] if rng.random() < 0.6 else []
    for mark, at in zip(marks, places, strict=True):
        lines += some_figure(rng, mark, at, large and mark == "A")
    goals = [
        '{ side = "blue", kind = "down", target = "A" }',
        '{ side = "red", kind = "hold", zone = "home", rounds = 2 }',
        '{ side = "red", kind = "exit", zone = "home", count = 2 }',
        '{ side = "blue", kind = "survive", rounds = 4 }',
    ]
    lines += ["[skirmish]", f"rounds = {rng.randint(3, 8)}"]
    lines += [f"zones.home = {{ at = [0, 0], size = [2, {height}] }}"]
    lines += [f"objectives = [{', '.join(rng.sample(goals, rng.randint(0, 2)))}]"]
    if all(x > 1 or SIDES.get(mark) == "blue" for mark, (x, _y) in zip(marks, places, strict=True)):
        lines += ['deploy = { blue = "home" }']
    if FORMAT == 2:
        lines += ["explore = true"] if rng.random() < 0.3 else []
        options = ("closed_sheets = true", "muzzle_flash = false")
        lines += ["[options]", *(line for line in options if rng.random() < 0.2)]
    return "\n".join(lines)


def scene_of(text):
    return open_text(text, Path("drawn.toml")).scene


def with_a_call(order, rng):
    if not isinstance(order, do.Fire | do.AreaFire) or rng.random() < 0.85:
        return order
    struck = rng.sample(["cover", "stance", "partial_cover", "adjacent", "blind"], 2)
    cover = rng.choice([None, None, *Cover])
    return replace(order, call=Call(rng.randint(-2, 2), cover, frozenset(struck)))


def some_faces(rng):
    return [rng.randint(1, 6) for _ in range(60)] if rng.random() < 0.1 else None


class First:
    def __init__(self, scene, seed, fog):
        self.match = Match(scene, {}, seed, fog=fog)

    def view(self, position, side):
        match = self.match
        return (match.entries[position - 1].frames[-1].after if position else match.start).view(
            side
        )

    def edit(self, rng):
        self.match.do(do.Intervene(fights.some_edit(self.match.fight.scene, rng)))

    def order(self, rng, level):
        match, faces = self.match, some_faces(rng)
        if level:
            order, why = ai.decide(level, match.fight.view(match.fight.side_to_act), match.seed)
        else:
            order, why = with_a_call(fights.some_order(match, rng), rng), None
        match.do(order, RealDice(faces) if faces else None, why)


class Second:
    def __init__(self, match):
        self.match = match

    def view(self, position, side):
        return self.match.view(Role(side), position)

    def edit(self, rng):
        truth = self.match.view(GAME_MASTER)
        scene, figure = truth.scene, rng.choice(truth.scene.figures)
        place, ranks = fights.any_square(scene.board, rng), list(truth.initiative)
        slowed = Condition("slowed", rng.randint(1, 2), -1, -2)
        put = edits.PutFigure
        choices = [
            *([fights.some_edit(scene, rng)] for _ in range(5)),
            *([do.Skip(rng.choice(scene.figures).mark)] for _ in range(4)),
            [put(replace(figure, conditions=(slowed,))), do.Skip(figure.mark)],
            [do.Delay(figure.mark)],
            [do.SetInitiative(tuple(rng.sample(ranks, len(ranks))))],
            [edits.RemoveFigure(figure.mark), put(replace(figure, at=place, wounds=0))],
            [edits.ChangeFigures((replace(figure, at=place),), (figure.mark,))],
            [put(replace(figure, hidden=not figure.hidden))],
            [rng.choice([do.EndFight(), do.FreshDice(), edits.ClearAir()])],
            [edits.RevealDoor(rng.choice([place, *scene.board.walls]))],
        ]
        for edit in rng.choice(choices):
            self.match.submit(GAME_MASTER, do.Intervene(edit))
        if rng.random() < 0.05 and self.match.last_roll is not None:
            self.match.roll_again(GAME_MASTER)

    def freely(self, rng):
        match = self.match
        able = [f for f in match.view(GAME_MASTER).scene.figures if f.side and not f.down]
        if not able or rng.random() < 0.15:
            match.submit(GAME_MASTER, do.Intervene(do.BeginFight()))
            return
        figure = rng.choice(able)
        role = Role(figure.side, person=True)
        orders = fights.some_orders(match.view_for_orders(role, figure.mark), rng)
        deed = rng.choice([each for each in orders if isinstance(each, do.Move | do.Deed)])
        match.submit(role, do.Freely(figure.mark, deed))

    def order(self, rng, level):
        match = self.match
        if match.free:
            self.freely(rng)
            return
        role = Role(match.to_act, person=not level)
        view = match.view(role)
        if level:
            order, why = ai.decide(level, view)
            match.submit(role, order, why=why)
            return
        orders = fights.some_orders(view, rng)
        if figure := view.active:
            for stowed in figure.carries:
                at = fights.any_square(view.scene.board, rng)
                orders += [do.Throw(figure.mark, stowed.weapon, at), do.Draw(stowed.weapon)]
            orders += [do.Concede()] if rng.random() < 0.02 else []
        rng.shuffle(orders)
        order = next(each for each in orders if not check(view, each).refusal)
        called = with_a_call(order, rng)
        match.submit(role if called is order else GAME_MASTER, called, some_faces(rng))


def some_table(rng, seed):
    fog = rng.random() < 0.75
    if FORMAT == 1:
        return First(scene_of(some_scenario(rng)), seed, fog)
    first = sorted(FOLDER.parent.glob("1/*.fight")) if seed % 5 == 0 else []
    for path in rng.sample(first, len(first)):
        with contextlib.suppress(TacticsError):  # that release refuses some
            if not (match := load_fight(path)).result:
                return Second(match)
    edition = Edition(2 if seed % 20 == 1 else 3)
    free = edition == 3 and rng.random() < 0.15
    scene = scene_of(some_scenario(rng))
    return Second(Referee(scene, {}, seed, fog=fog, free=free, edition=edition))


def some_fight(seed):
    rng = random.Random(f"{FORMAT} {seed}")
    table = some_table(rng, seed)
    level, meddling = rng.choice((None, None, None, *ai.LEVELS)), rng.choice((0, 0.1, 0.25))
    for _ in range(rng.choice((25, 60, 120))):
        truth = table.view(len(table.match.entries), None)
        if truth.result or not truth.scene.figures:
            break
        with contextlib.suppress(RefusedError):
            if rng.random() < meddling:
                table.edit(rng)
            else:
                table.order(rng, level if rng.random() < 0.85 else None)
    return table


def behind_a_body():
    """S stops beside the body of T, on noticing h behind it, and then walks on."""
    table = First(scene_of(BEHIND_A_BODY), 1, True)
    for order in (do.Ready(), do.Move(((1, 0), (2, 0), (1, 1))), do.Move(((1, 1),))):
        table.match.do(order)
    return table


def save(table, name):
    save_fight(table.match, FOLDER / f"{name}.fight")
    changes = account(table.view, len(table.match.entries))
    lines = ",\n".join(map(json.dumps, changes))
    (FOLDER / f"{name}.json").write_text(f"[\n{lines}\n]\n", encoding="utf-8")


if FORMAT == 1:
    save(behind_a_body(), "behind-a-body")
for number in range(COUNT):
    if not (FOLDER / f"{number:03}.json").exists():
        save(some_fight(number), f"{number:03}")
