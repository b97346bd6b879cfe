"""What the window presents, exports and shares is the same, whatever is hidden."""

import pytest

from tactics.engine.skirmish.commands import EndTurn, Ready
from tactics.referee.roles import GAME_MASTER
from tests.formats.test_importing import put, room
from tests.twins import twins
from tests.window.driver import Driver
from tests.window.test_sharing import guests  # noqa: F401


def exported(w, path, *choices):
    w.click("export", f"format:{path.suffix}", *choices, "ok")
    w.fill("name", str(path))
    w.keys("return")
    w.app.dialogs.clear()
    w.app.toast("")
    w.frame()
    return path.read_bytes()


def in_preparation(file, tool, key="f5"):
    w = Driver(file)
    w.click((5, 1), f"tool:{tool}")
    w.keys(key)
    seen = []
    for square in ((5, 1), (3, 1), (7, 1), (6.0, 1.5)):
        w.point(square)
        seen.append(w.pixels())
    return seen


@pytest.mark.parametrize("tool", ["aim", "area", "door", "zone", "wall"])
def test_a_preparation_is_presented_without_secrets(tmp_path, tool):
    secret, plain = twins(tmp_path)
    expected = in_preparation(plain, tool)
    assert in_preparation(secret, tool) == expected
    assert in_preparation(secret, tool, "shift+f5") != expected


def test_slow_motion_is_presented_without_secrets(tmp_path):
    def walked(file):
        w = Driver(file)
        w.click((5, 1))
        w.keys("f5", "w")
        w.wait(2)
        assert w.screen.tool.walk
        return w.pixels()

    assert len({walked(file) for file in twins(tmp_path)}) == 1


def test_an_edit_while_presenting_loses_no_secret(tmp_path):
    w = Driver(twins(tmp_path)[0])
    before = w.scene
    w.keys("f5")
    w.drag((0, 1), (0, 2))
    after = w.screen.truth
    assert (after.by_mark["S"].at, after.by_mark["S"].notes) == ((0, 2), "a traitor")
    assert (after.board, after.figures[1:]) == (before.board, before.figures[1:])


@pytest.mark.parametrize("suffix", [".png", ".svg", ".dd2vtt"])
def test_a_preparation_is_exported_with_secrets_only_by_a_tick(tmp_path, suffix):
    def export(file, name, *choices):
        w = Driver(file)
        w.click((5, 1))
        found = exported(w, file.with_name(name + suffix), *choices)
        w.click("export")
        assert not w.dialog.values["secrets"]
        return found

    secret, plain = twins(tmp_path)
    assert export(secret, "out") == export(plain, "out") != export(secret, "all", "secrets")


def mastered(file, fog):
    w = Driver(file)
    w.keys("ctrl+f")
    w.dialog.values |= {"fog": fog}
    w.keys("return")
    w.wait(1)
    w.keys("ctrl+g")
    initiative = w.stage.referee.view(GAME_MASTER).initiative
    assert (w.stage.viewer, initiative[0][0]) == (None, "S")
    return w


@pytest.mark.parametrize("fog", [False, True])
def test_a_game_masters_fight_is_presented_and_exported_as_the_players_know_it(tmp_path, fog):
    def shown(file, key):
        w = mastered(file, fog)
        picture = exported(w, file.with_name(f"{key}.svg"))
        w.keys(key)
        w.point((3, 1))
        return picture, w.board(), w.stage.known.in_order, w.stage.known.scene.sides

    secret, plain = twins(tmp_path)
    expected = shown(plain, "f5")
    assert shown(secret, "f5") == expected
    assert shown(secret, "shift+f5")[1] != expected[1]


def test_the_game_master_still_orders_a_hidden_figure_while_presenting(tmp_path):
    w = Driver(twins(tmp_path)[0])
    w.keys("ctrl+f")
    w.dialog.values |= {"fog": False, "side1": "human", "side2": "human"}
    w.keys("return")
    referee = w.stage.referee
    w.app.dialogs.clear()
    w.stage.switch_master()
    while referee.to_act != "undead":
        referee.submit(GAME_MASTER, EndTurn() if referee.round else Ready())
    w.wait(1)
    w.app.dialogs.clear()
    w.keys("f5")
    w.point((3, 3))
    before = w.pixels()
    w.click((3, 3))
    assert referee.view(GAME_MASTER).scene.by_mark["G"].at == (3, 3)
    assert w.pixels() == before


def test_a_hidden_side_has_no_seat_in_the_list_until_asked_for(tmp_path, guests):  # noqa: F811
    w = guests.share(mastered(twins(tmp_path)[0], fog=False))
    assert {place.side for place in w.dialog.places} == {"party", "bandits"}
    w.click("secrets")
    assert "seat:undead" in w.app.ui.places


def test_sharing_a_fight_that_would_show_a_whole_imported_map_asks_first(tmp_path, guests):  # noqa: F811
    put(tmp_path, "room.uvtt", room())
    figures = 'figures = { A = { at = [1, 1], side = "blue" }, B = { at = [2, 1], side = "red" } }'
    w = Driver(put(tmp_path, "night.toml", f'map.file = "room.uvtt"\n{figures}'))
    w.app.dialogs.clear()
    w.keys("ctrl+f", "return", "f6")
    assert (w.dialog.title, w.app.sharing.on) == ("Show the whole map?", False)
