"""Nothing is forgotten or changed behind the user's back."""

from tests.window.driver import Driver


def test_a_dialog_opens_with_its_last_choices_but_never_with_secrets(window):
    w = window("S..A")
    w.click("export", "format:.svg", "print", "secrets", "ok", "cancel", "export")
    assert w.dialog.values == {"format": ".svg", "print": True, "secrets": False}

    w.click("cancel", "lab", "tool:simulate", "run", "swap")
    w.fill("games", "7")
    w.click("cancel", "run")
    assert (w.dialog.values["games"], w.dialog.values["swap"]) == ("7", True)


def test_a_new_map_keeps_the_last_size_and_a_form_about_the_scene_shows_the_scene():
    w = Driver()
    w.click("new")
    w.fill("width", "9")
    w.click("ok", "settings")
    w.fill("title", "Not this")
    w.click("cancel", "settings")
    assert w.dialog.values["title"] == "New map"
    w.click("cancel", "home", "new", "ok")
    assert w.scene.board.width == 9
