"""A screen is read from a sofa: nothing is cut off or gone too soon, and the action is in view."""

from dataclasses import replace
from fractions import Fraction

import pytest
from playwright.sync_api import expect

from tactics.engine.skirmish import commands
from tactics.present.data import Intent
from tactics.present.televising import Televised
from tactics.referee.referee import Referee
from tactics.referee.roles import GAME_MASTER
from tests.boards import scene
from tests.web.browser import LAPTOP, TELEVISION
from tests.web.clipping import clipped

GERMAN = LAPTOP | {"locale": "de-DE"}
MARKS = "CDEFGHIJKL"
NAMES = [f"Wegelagerer vom Moorhammer {n:03}" for n in range(1, 11)]
CAPTAIN = "Hauptfrau Wilhelmine von Wedau"
TITLE = "The long night at the ford below the mill, and what the miller's daughter saw there"


def ambush(rules="entaria", **more):
    """Two against ten, who all have names of 30 letters."""
    band = {m: {"name": n, "side": "red"} for m, n in zip(MARKS, NAMES, strict=True)}
    text = f"""[figures]
        A = {{ name = "{CAPTAIN}", side = "blue", initiative = 99, weapon = "{more.pop("gun")}" }}
        B = {{ side = "blue", initiative = 60, carries = ["frag_grenade"] }}"""
    band["C"] |= more
    grid = ".............. .A.......CDE.. ........FGHI.. .B.......JKL.."
    return scene(grid, text, rules, **band)


def stage(evening, board, device, **options):
    evening.referee = Referee(board, {}, 1, **{"fog": False} | options)
    evening.table.do(lambda: evening.table.host.show(evening.referee))
    evening.begin()
    return evening.visit("blue", device, "screen")


def give(evening, order, rolls=None):
    evening.table.do(lambda: evening.referee.submit(GAME_MASTER, order, rolls))


def in_view(screen, *squares):
    room = screen["#board"].bounding_box()
    places = [screen.pixel(*square) for square in squares]
    return all(
        0 < x - room["x"] < room["width"] and 0 < y - room["y"] < room["height"] for x, y in places
    )


@pytest.mark.parametrize("device", [TELEVISION, GERMAN])
def test_ten_results_with_long_names_are_on_show_at_once(evening, device):
    screen = stage(evening, replace(ambush(gun="machine_gun"), title=TITLE), device)
    give(evening, commands.AreaFire("A", (12, 2), Fraction(20), ("C", "G")))
    expect(screen["#shot .outcome:visible"]).to_have_count(10)
    assert sorted(screen["#shot .outcome b"].all_inner_texts()) == NAMES
    assert clipped(screen.page) == []


def test_what_does_not_fit_is_shown_page_by_page(evening):
    screen = stage(
        evening, ambush(gun="rifle"), LAPTOP | {"viewport": {"width": 600, "height": 400}}
    )
    screen.page.clock.install()
    give(evening, commands.EndTurn())
    give(evening, commands.Throw("B", "frag_grenade", (10, 2)))
    expect(screen["#shot .page"]).to_have_text("1/2")
    seen = set(screen["#shot .outcome:visible b"].all_inner_texts())
    screen.page.clock.fast_forward(7000)
    expect(screen["#shot .page"]).to_have_text("2/2")
    assert clipped(screen.page) == []
    assert sorted(seen | {*screen["#shot .outcome:visible b"].all_inner_texts()}) == NAMES


@pytest.mark.parametrize("device", [TELEVISION, GERMAN])
def test_a_shot_between_long_names_is_whole_with_both_sums(evening, device):
    screen = stage(evening, ambush("steps", gun="crossbow", shield=6, size=-1, armour=1), device)
    give(evening, commands.Fire("A", "C"))
    expect(screen["#shot .outcome"]).to_have_count(1)
    card = screen["#shot .text"].inner_text()
    assert card.lower().count(screen.word("Size").lower()) == 1
    assert f"+ 6 {screen.word('shield')} = " in card
    assert screen.word("Attack: {sum}.").partition("{")[0] in card
    expect(screen["#shot .page"]).to_be_empty()
    assert clipped(screen.page) == []
    shown, more = (
        screen["#order .card:visible"].count(),
        screen["#order"].get_attribute("data-more"),
    )
    assert shown + int(more.replace(" ", "") or 0) == 12


def test_a_result_stays_until_it_can_be_read_and_the_computer_waits(evening):
    screen = stage(evening, ambush(gun="rifle"), LAPTOP)
    screen.page.evaluate("""() => {
      const shot = document.getElementById("shot"), note = () => {
        const name = shot.querySelector(".outcome b")?.textContent;
        if (name !== told.at(-1)?.[0]) told.push([name, performance.now()]);
      };
      window.told = [];
      new MutationObserver(note).observe(shot, { childList: true });
    }""")
    assert not evening.table.host.reading
    for order in (commands.Fire("A", "C"), commands.EndTurn(), commands.Fire("B", "J")):
        give(evening, order)
    assert evening.table.do(lambda: evening.table.host.reading)
    expect(screen["#shot .outcome b"]).to_have_text(NAMES[7])
    (first, since), (_next, until), *_rest = screen.page.evaluate("told")
    assert first == NAMES[0] and until - since > 3900


def test_the_explored_part_of_a_large_map_is_framed(evening):
    rows = ["#" * 30] * 20 + ["##" + row + "#" * 22 for row in (".A....", "......", "......")]
    grid = " ".join([*rows, *["#" * 30] * 6, "#" * 28 + "R#"])
    more = '[skirmish]\nexplore = true\n[figures]\nA.side = "blue"\nR.side = "red"'
    screen = stage(evening, scene(grid, more), TELEVISION, fog=True)
    assert screen.pose()[0] > 80 and in_view(screen, (2, 20), (7, 22))


def test_on_a_large_map_both_ends_of_a_shot_are_framed(evening):
    rows = ["B" + "." * 79, *["." * 80] * 50, "." * 50 + "A" + "." * 24 + "R...."]
    more = '[figures]\nA = { side = "blue", initiative = 99 }\nB.side = "blue"\nR.side = "red"'
    screen = stage(evening, scene(" ".join(rows), more, A={"weapon": "rifle"}), TELEVISION)
    assert screen.pose()[0] > 47 and not in_view(screen, (75, 51))
    give(evening, commands.Fire("A", "R"))
    expect(screen["#shot .outcome"]).to_have_count(1)
    assert screen.pose()[0] > 40 and in_view(screen, (50, 51), (75, 51))


def test_the_end_card_leaves_the_board_and_a_long_title_leaves_the_verdict(evening):
    screen = stage(evening, replace(ambush(gun="rifle"), title=TITLE), GERMAN)
    for order in (commands.EndTurn(), commands.EndTurn(), commands.Concede()):
        give(evening, order)
    screen.sees("#result h2", "Victory")
    screen.sees("#status", "Victory")
    expect(screen["#result"]).to_be_hidden()
    assert clipped(screen.page) == []
    screen.sees("#shot h2", "The losing side has conceded.")


def test_the_game_masters_answer_is_drawn_told_and_taken_down(evening):
    screen = stage(evening, ambush(gun="rifle"), LAPTOP)
    count = 'import("/page/main.js").then(({ board }) => board.marks.length)'
    before, question = screen.page.evaluate(count), Intent("ruler", (6.5, 0.5), start=(2.5, 0.5))
    evening.table.do(lambda: evening.table.host.put_up(Televised(question)))
    expect(screen["#shot h2"]).to_have_text("Free line · 4 m")
    assert screen.page.evaluate(count) > before
    evening.table.do(lambda: evening.table.host.put_up(None))
    expect(screen["#shot"]).to_be_hidden()
    assert screen.page.evaluate(count) == before


def test_a_page_keeps_names_off_tokens_and_inside_the_picture(evening):
    screen = evening.visit("blue", LAPTOP, "screen")
    places = screen.page.evaluate("""async () => {
      const { settled } = await import("/page/labels.js");
      const tokens = [[200, 100], [200, 140], [370, 280]]
        .map(([x, y]) => ({ x, y, wide: 36, tall: 36 }));
      const mark = { loose: true, name: true, beside: 0.5 };
      const names = tokens.map(({ x, y }) => ({ mark, x, y, wide: 80, tall: 18 }));
      return settled(names, tokens, 40, 1, { width: 400, height: 300 }).map(({ x, y }) => [x, y]);
    }""")
    assert places == [[200, 70], [200, 170], [309, 280]]
