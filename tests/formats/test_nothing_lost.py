"""What saving keeps: the names of missing files, and every character of a name."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from tactics.engine.characters import after_the_fight, enlisted
from tactics.engine.resize import resized, with_picture
from tactics.formats import naming, roster
from tactics.formats.load import open_file
from tactics.formats.save import save
from tactics.model.kit import Condition
from tactics.referee.referee import Referee
from tactics.referee.saves import load_fight, save_fight
from tactics.system import folders

HALL = """
[map]
grid = "S..A"
picture = { file = "art/hall.png", at = [1, 0], size = [3, 1] }
[figures.S]
side = "blue"
portrait = "art/face.png"
[figures.A]
side = "red"
"""
ENGLAND = "\U0001f3f4\U000e0067\U000e0062\U000e0065\U000e006e\U000e0067\U000e007f"
NAMES = [
    "Mage \U0001f9d9\u200d\u2640\ufe0f",  # a joiner and a variation selector
    "Ali \u0639\u0644\u06cc\u200c\u0631\u0636\u0627",  # a non-joiner
    f"Knight {ENGLAND}",  # tags
    "Ram \u0915\u094d\u200d\u0937\u0941 \u05e9\u05b8\u05c1\u200f",  # marks of no width
    "Goblin sol\u00addier \U0001faea",  # a soft hyphen, and an emoji newer than Python
]


@pytest.fixture
def hall(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TACTICS_DATA", str(tmp_path / "data"))
    for folder in ("art", "elsewhere"):
        Path(folder).mkdir()
    for name in ("hall", "face"):
        Image.new("RGB", (30, 10), "teal").save(f"art/{name}.png")
    Path("hall.toml").write_text(HALL)
    return open_file("hall.toml")


def while_the_art_is_away(work):
    Path("art").rename("away")
    work()
    Path("away").rename("art")


def place(where, name):
    return (folders.data(where) if where in ("autosaves", "fights") else Path(where)) / name


@pytest.mark.parametrize("typed", [True, False])
@pytest.mark.parametrize("where", [".", "elsewhere", "autosaves"])
def test_a_scenario_keeps_its_missing_files(hall, where, typed):
    def work():
        found = open_file("hall.toml")
        assert [remark.kind for remark in found.remarks] == ["warning"] * 2
        save(found.scene, place(where, "new.toml"), found if typed else None)

    while_the_art_is_away(work)
    assert open_file(place(where, "new.toml")).scene == hall.scene


@pytest.mark.parametrize("where", [".", "elsewhere", "fights"])
def test_a_fight_keeps_its_missing_files_and_warns(hall, run, where):
    Path("hall.toml").write_text(HALL.replace("art/face", "away/face"))

    def work():
        referee = Referee(open_file("hall.toml").scene, {}, 1, fog=False)
        save_fight(referee, Path("first.fight"))

    while_the_art_is_away(work)  # the picture is missing from the start
    assert load_fight(Path("first.fight")).scene.board == hall.scene.board
    Path("hall.toml").write_text(HALL.replace("art/face", "late"))
    save_fight(Referee(open_file("hall.toml").scene, {}, 1, fog=False), Path("first.fight"))

    def again():
        ran = run("replay", "first.fight")
        assert ran.status == 0 and "hall.png" in ran.err and "late.png" in ran.err
        save_fight(load_fight(Path("first.fight")), place(where, "second.fight"), copy=True)

    while_the_art_is_away(again)
    Path("art/face.png").rename("late.png")
    scene = load_fight(place(where, "second.fight")).scene
    assert (scene.board, scene.figures) == (hall.scene.board, hall.scene.figures)
    assert not any("is missing" in line for line in naming.cautions(scene))


def test_a_missing_picture_moves_with_the_map_and_gives_way_to_another(hall):
    def work():
        found = open_file("hall.toml")
        save(resized(found.scene, (6, 2), (2, 1)), Path("moved.toml"), found)
        assert with_picture(found.scene, hall.scene.board.backdrop).missing_picture is None

    while_the_art_is_away(work)
    assert open_file("moved.toml").scene.board == resized(hall.scene, (6, 2), (2, 1)).board


def test_a_roster_keeps_a_missing_portrait(hall):
    path, copy = Path("party.roster"), Path("elsewhere/copy.roster")
    path.write_text('roster = 1\n[characters.ida]\nportrait = "art/face.png"\n')

    def work():
        ida = roster.read_roster(path).characters["ida"]
        hurt = replace(ida, figure=replace(ida.figure, wounds=1))
        roster.share(roster.change(path, lambda _now: {"ida": hurt}), copy)

    while_the_art_is_away(work)
    for file in (path, copy):
        portrait = roster.read_roster(file).characters["ida"].figure.portrait
        assert portrait == hall.scene.by_mark["S"].portrait


def test_writing_back_keeps_conditions(hall):
    figure, path = hall.scene.by_mark["A"], Path("party.roster")
    path.write_text("roster = 1\n")
    conditions = (Condition("slowed", 2), Condition("cursed", attack=-1))
    after = replace(figure, conditions=conditions)
    character = after_the_fight(enlisted(hall.scene, figure, "a"), hall.scene, after)
    roster.change(path, lambda _now: {"a": character})
    assert roster.read_roster(path).characters["a"].figure.conditions == conditions


@pytest.mark.parametrize("name", NAMES, ids=ascii)
def test_a_name_is_saved_whole(hall, name, run):
    figure = replace(hall.scene.by_mark["A"], name=name, notes=name)
    scene = replace(hall.scene.with_figure(figure), title=name)
    for source in (hall, None):
        assert open_file(save(scene, Path("new.toml"), source).path).scene == scene
    assert run("render", "new.toml", "-o", "new.svg").status == 0
    assert name in Path("new.svg").read_text(encoding="utf-8")
    save_fight(Referee(scene, {}, 1, fog=False), Path("new.fight"))
    assert load_fight(Path("new.fight")).scene.figures == scene.figures
    (path := Path("party.roster")).write_text("roster = 1\n")
    roster.change(path, lambda _now: {"a": enlisted(scene, figure, "a")})
    assert roster.read_roster(path).characters["a"].figure.name == name


@pytest.mark.parametrize("name", NAMES, ids=ascii)
def test_a_name_is_imported_whole(tmp_path, name):
    token = {"name": name, "x": 0, "y": 0}
    foundry = {"name": name, "width": 400, "height": 200, "grid": 100, "padding": 0, "walls": []}
    maps = {
        "grid.txt": f"{name}\n\nS..A\n....\n",
        "sheet.csv": f"{name},,,\nS,.,.,A\n",
        "scene.json": json.dumps(foundry | {"tokens": [token]}),
    }
    for file, text in maps.items():
        (tmp_path / file).write_text(text, encoding="utf-8")
        assert open_file(tmp_path / file).scene.title == name, file
    assert open_file(tmp_path / "scene.json").scene.figures[0].name == name


def test_a_picture_with_metadata_costs_a_typed_file_no_layout(hall):
    metadata = PngInfo()
    metadata.add_text("Software", "a map maker")
    Image.new("RGB", (30, 10), "teal").save("art/hall.png", pnginfo=metadata)
    Path("hall.toml").write_text(HALL.replace('"red"', '"red"  # for now'))
    found = open_file("hall.toml")
    assert 'side = "red"  # for now' in save(found.scene, Path("elsewhere/new.toml"), found).text
