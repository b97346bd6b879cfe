"""What a seat is offered and told, before anything draws it."""

import pytest

from tactics.engine.skirmish import commands
from tactics.model.kit import Stowed
from tactics.picture.shapes import Squares
from tactics.present.data import Intent
from tactics.present.news import Task
from tactics.present.presenter import Presenter
from tactics.referee.roles import Role
from tests.fights import fight

BLUE, RED = Role("blue", person=True), Role("red", person=True)
MISS = [1, 20]
NOBODY = "Nobody can stand at (1, 1), so there is no cover to judge."


def middle(x, y=0):
    return x + 0.5, y + 0.5


def asked(match, role, tool, start, end, **more):
    intent = Intent(tool, middle(*end), start=middle(*start), **more)
    return Presenter(match, role, None).preview(intent)


def test_questions_are_answered_out_of_turn_and_spend_nothing():
    match = fight("S.T.A ..#.. .....")
    before, red = len(match.entries), Presenter(match, RED, None)
    assert list(red.tools) == ["ask", "ruler"]
    assert asked(match, RED, "ask", (4, 0), (0, 0)).title == "A to S: Partial cover"
    assert asked(match, RED, "ask", (4, 2), (0, 0)).attack.cover == "full"
    assert asked(match, RED, "ask", (0, 2), (0, 0)).attack.cover == "none"
    assert asked(match, RED, "ask", (2, 1), (0, 0)).title == "Nobody can stand there."
    assert len(match.entries) == before


@pytest.mark.parametrize(
    ("shape", "title", "inside"),
    [
        ("", "Partial cover · 3 m", "T stands in the line."),
        ("cone", "Cone · 3 m", "Inside: T."),
        ("circle", "Circle · 3 m", "Inside: S, T and U."),
    ],
)
def test_the_ruler_lays_a_line_a_cone_and_a_circle(shape, title, inside):
    preview = asked(fight("S.T..A U....."), BLUE, "ruler", (0, 0), (3, 0), option=shape)
    assert (preview.title, preview.lines[0]) == (title, inside)


def test_a_question_knows_nothing_of_an_unseen_enemy():
    def answers(grid):
        match = fight(grid, fog=True)
        return [
            (preview.title, preview.lines)
            for tool, option in (("ask", ""), ("ruler", ""), ("ruler", "circle"))
            for preview in [asked(match, BLUE, tool, (2, 0), (5, 0), option=option)]
        ]

    assert answers("S#.A...") == answers("S#....A")


@pytest.mark.parametrize("fog", [False, True])
def test_an_enemys_grenade_reach_is_shown_but_fog_keeps_whether_it_has_one(fog):
    def reach(carries):
        match = fight("S..A.#.", fog=fog, A={"carries": carries})
        preview = asked(match, BLUE, "ask", (3, 0), (3, 0), other=True)
        return [s.values.tolist() for s in preview.shading if isinstance(s, Squares)]

    assert reach((Stowed("frag_grenade"),)) == [[[1, 1, 1, 1, 1, 0, 0]]]
    assert reach(()) == (reach((Stowed("frag_grenade"),)) if fog else [])


def test_area_fire_begins_with_the_nearest_enemies_up_to_the_limit():
    match = fight("S.T.AhB", S={"weapon": "assault_rifle"})
    preview = Presenter(match, BLUE, None).preview(Intent("area", middle(6)))
    most = preview.attack.most_targets
    assert preview.buttons[0].order.targets == ("A", "h", "B")[:most]
    bare = Presenter(match, BLUE, None).preview(Intent("area", middle(6), named=()))
    assert bare.buttons[0].order.targets == ()


def test_a_muzzle_flash_offers_blind_fire_before_a_walk():
    lit = 'light = "dark"\nlamps = [{ at = [0, 0], radius_m = 1 }]'
    match = fight("S....A", lit, fog=True)
    match.do(commands.EndTurn())
    match.do(commands.Fire("A", "S"), MISS)
    match.do(commands.EndTurn())
    preview = Presenter(match, BLUE, None).preview(Intent("act", middle(5)))
    assert [button.label for button in preview.buttons] == ["Fire blind", "Move here"]
    assert preview.buttons[0].order == commands.Fire("S", (5, 0), blind=True)


def test_all_that_happened_since_the_last_turn_stays_through_the_next():
    match = fight("S....A")
    assert Presenter(match, BLUE, None).since is None
    for order in (commands.Move(((1, 0),)), commands.EndTurn()):
        match.do(order)
    for _shot in range(2):
        match.do(commands.Fire("A", "S"), MISS)
    match.do(commands.EndTurn())
    since = Presenter(match, BLUE, None).since
    assert sum(note.text.startswith("A ") and "S" in note.text for note in since.lines) == 2
    assert not any("moves" in note.text for note in since.lines)
    match.do(commands.Move(((2, 0),)))
    assert Presenter(match, BLUE, None).since == since
    match.do(commands.EndTurn())
    assert Presenter(match, BLUE, None).since is None


def test_the_mission_has_its_progress():
    goal = "[skirmish]\nzones.a = { at = [0, 0], size = [1, 1] }\n"
    goal += 'objectives = [{ side = "blue", kind = "hold", zone = "a", rounds = 3 }]'
    match = fight("S....A", goal)
    match.do(commands.EndTurn()), match.do(commands.EndTurn())
    assert [task.progress for task in Presenter(match, BLUE, None).mission] == [(1, 3)]
    assert [task.threat for task in Presenter(match, RED, None).mission] == [False, True]


def test_a_preview_is_worked_out_once_for_a_square():
    seat = Presenter(fight("S....A"), BLUE, None)
    assert seat.preview(Intent("act", (2.1, 0.2))) is seat.preview(Intent("act", (2.9, 0.7)))


def test_no_later_turn_is_promised_for_a_wall():
    preview = Presenter(fight("S.#.A ....."), BLUE, None).preview(Intent("act", middle(2)))
    assert preview.title == "Nobody can stand there."


def test_the_mission_warns_once_an_enemy_has_scored():
    held = """[skirmish]
    zones.well = { at = [4, 0], size = [1, 1] }
    objectives = [{ side = "red", kind = "hold", zone = "well", rounds = 3 }]"""
    match = fight("S.#.A", held, fog=True)
    own = Presenter(match, BLUE, None).mission
    assert [task.text for task in own] == ["Down every enemy"]
    match.do(commands.EndTurn()), match.do(commands.EndTurn())
    threat = Task("Red: hold well for 3 rounds", progress=(1, 3), threat=True)
    assert Presenter(match, BLUE, None).mission == [*own, threat]


def test_an_imagined_shooter_and_a_square_for_nobody_are_named():
    match = fight("S...A .~...")
    assert asked(match, RED, "ask", (3, 1), (0, 0)).lines[0] == "As if A stood at (3, 1)."
    assert "As if" not in asked(match, RED, "ask", (4, 0), (0, 0)).lines[0]
    assert asked(match, RED, "ask", (4, 0), (1, 1)).lines == [NOBODY]


@pytest.mark.parametrize("rules", ["dnd5e", "pf2e"])
def test_the_ruler_gives_no_other_games_verdict_where_nobody_can_stand(rules):
    match = fight("S...A .~...", rules=rules)
    for ends in (((4, 1), (1, 1)), ((1, 1), (4, 1))):
        preview = asked(match, RED, "ruler", *ends)
        assert (preview.title.split(" · ")[0], preview.lines) == ("Line", [NOBODY])


def test_the_ruler_waits_for_its_second_square():
    preview = asked(fight("S...A"), RED, "ruler", (2, 0), (2, 0))
    assert (preview.title, preview.hint) == ("", "Pick the other square.")
