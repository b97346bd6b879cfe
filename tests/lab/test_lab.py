import json
import random
import re
from html.parser import HTMLParser

import numpy as np
import pytest

import tactics
from tactics.games.odds import odds
from tactics.lab.findings import findings
from tactics.lab.heat import HeatQuery, heat
from tactics.model.board import Board
from tactics.model.geometry import centre
from tactics.picture.heat import banded
from tactics.sight.exposure import exposure
from tactics.sight.field import field_of_fire
from tactics.sight.index import clear, standable
from tactics.sight.trace import trace
from tests.boards import MAPS, scene, shot, source, walls

SIDES = '[figures.S]\nside = "blue"\n[figures.A]\nside = "red"\n'
WHOLE_ROW = "[skirmish]\nground = [{ at = [0, 0], size = [11, 1] }]"


def board_of(seed, size):
    rng = np.random.default_rng(seed)
    shape = rng.integers(size // 2, size, 2) + 1
    kinds = rng.choice([1, 1, 1, 2, 5, 8], shape)
    return Board((kinds * (rng.random(shape) < rng.random() ** 2 * 0.5)).astype(np.uint8))


@pytest.mark.parametrize("seed", range(40))
def test_a_field_among_squares_holds_the_lines_that_trace_finds_free(seed):
    board, rng = board_of(seed, 14 if seed % 2 else 70), random.Random(seed)
    targets = np.argwhere(clear(board)).tolist()
    for _ in range(4):
        origin = rng.randrange(board.width), rng.randrange(board.height)
        found = field_of_fire(board, origin)
        assert found.any() == clear(board)[origin[::-1]]
        assert not (found & ~clear(board)).any()
        for y, x in rng.sample(targets, min(len(targets), 50)) if found.any() else ():
            assert found[y, x] != trace(board.full_cover, centre(origin), centre((x, y))).blocked


@pytest.mark.parametrize(("seed", "size"), [(1, 8), (2, 12), (3, 90)])
def test_exposure_counts_the_fields_that_hold_each_square(seed, size):
    board = board_of(seed, size)
    origins = np.argwhere(standable(board)).tolist()
    counted = sum(field_of_fire(board, (x, y)).astype(int) for y, x in origins)
    assert np.array_equal(exposure(board), counted)


def test_exposure_is_public_and_counts_only_standing_places(tmp_path):
    (tmp_path / "a.txt").write_text("S~.#.\n")
    assert tactics.exposure(tactics.load(tmp_path / "a.txt")).tolist() == [[2, 2, 2, 0, 1]]


def test_a_sample_is_scaled_up_and_labelled():
    open_ground = scene("........ " * 8)
    found = heat(open_ground, HeatQuery("exposure", sample=10))
    assert (found.values == 64).all()
    assert "sample of 10" in found.title
    assert "sample" not in heat(open_ground, HeatQuery("exposure", sample=64)).title


@pytest.mark.parametrize("rules", ["entaria", "steps"])
def test_threat_is_the_damage_expected_from_that_side(rules):
    board = scene("S..=.#. A......", SIDES, rules)
    values = heat(board, HeatQuery("threat", side="blue")).values
    assert values[0, 4] == odds(shot(board, "4,0")).expected < values[0, 2]
    assert values[0, 6] == 0


def test_doors_open_against_closed():
    board = scene("..+..")
    assert heat(board, HeatQuery("doors")).values.tolist() == [[3, 3, 0, 3, 3]]
    assert heat(board, HeatQuery("exposure", "open")).values.max() == 5


def test_the_longest_line_and_the_best_firing_position():
    board = scene(".=......#..", "metres_per_square = 2\n" + WHOLE_ROW)
    assert heat(board, HeatQuery("longest")).lines[0] == ((0, 0), (7, 0))
    assert heat(board, HeatQuery("longest")).values.max() == 14
    assert heat(board, HeatQuery("positions")).places[0] == (0, 0)


@pytest.mark.parametrize("values", [[0, 1, 2], [0, 5, 5], [0, 0.5, 9.25], [0, 3, 4000]])
def test_every_value_falls_in_a_band_of_the_legend(values):
    (shading,), legend = banded(np.array([values]))
    assert shading.values[0, 0] == 0
    assert shading.values[0, -1] == len(legend)


def kinds(board):
    return [(finding.kind, finding.at) for finding in findings(board)[0]]


def test_a_sound_map_has_no_findings():
    assert kinds(scene("S.#.A ..+.. ..#..", SIDES)) == []


def test_an_expectation_that_an_edit_broke():
    expected = '[[expect]]\nfrom = "S"\nto = "A"\ncover = "none"'
    assert kinds(scene("S.A", expected)) == []
    assert kinds(scene("S#A ...", expected)) == [("expectation", (2.5, 0.5))]


def test_a_line_between_deployment_zones():
    zones = "zones = { w = { at = [0, 0], size = [1, 3] }, e = { at = [4, 0], size = [1, 3] } }"
    more = f'{SIDES}[skirmish]\n{zones}\ndeploy = {{ blue = "w", red = "e" }}'
    (finding,), _more = findings(scene("S.#.A ..#.. .....", more))
    assert (finding.kind, finding.line) == ("deployment_line", ((0, 2), (4, 2)))


def test_unreachable_ground_objectives_and_figures_shut_in():
    goal = "zones = { z = { at = [7, 0] } }\n"
    goal += 'objectives = [{ side = "blue", kind = "hold", zone = "z" }]'
    assert kinds(scene("S...#A#.", f"{SIDES}[skirmish]\n{goal}")) == [
        ("unreachable_objective", (7.5, 0.5)),
        ("shut_in", (5.5, 0.5)),
        ("unreachable_ground", (7.5, 0.5)),
    ]


def test_small_gaps_but_not_joints_or_doorways():
    ground = "...... " * 6
    assert kinds(scene(ground, walls([(1, 1), (3, 1)], [(3.25, 1), (5, 1)]))) == [
        ("gap", (3.125, 1))
    ]
    assert kinds(scene(ground, walls([(1, 1), (3, 1)], [(3, 1), (3, 3)], [(3, 4), (3, 5)]))) == []
    assert kinds(scene("..... ##.## .....")) == [("gap", (2.5, 1.5))]


def test_shots_that_only_the_two_corner_rule_decides():
    (finding,), _more = findings(scene("S#.. ..#. .... ...A"))[0][:1], None
    assert (finding.kind, finding.line) == ("two_corners", ((0, 0), (3, 3)))
    assert "only the two-corner rule blocks" in finding.text


class Tags(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


def test_the_report_stands_alone_and_names_stay_text(run, tmp_path):
    name = '<script>alert(\\"x\\")</script>'
    path, page = tmp_path / "a.toml", tmp_path / "a.html"
    path.write_text(
        f'title = "{name}"\n' + source("S..+#A", SIDES.replace("red", name) + f'name = "{name}"')
    )
    done = run("analyze", path, "-o", page, "--json")
    assert [f["kind"] for f in json.loads(done.out)["findings"]] == ["shut_in"]
    found = Tags(page.read_text(encoding="utf-8"))
    assert "script" not in dict(found.tags)
    assert '<script>alert("x")</script> is shut in' in found.text
    pictures = [attrs["src"] for tag, attrs in found.tags if tag == "img"]
    assert len(pictures) == 9
    assert all(re.match("data:image/png;base64,iVBOR", source) for source in pictures)


@pytest.mark.parametrize("more", [["-o", "report.png"], ["--sample", "0"]])
def test_analyze_refuses_bad_arguments(run, more):
    assert run("analyze", MAPS / "ambush.toml", *more).status == 2


def test_a_safe_corner_is_not_listed_among_the_most_exposed_places():
    found = heat(scene("............#.......#."), HeatQuery("exposure"))
    assert found.places
    assert all(x < 20 for x, _y in found.places)
