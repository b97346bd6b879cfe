import json
import os
import re
import shlex
import string
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from contextvars import Context
from dataclasses import replace
from multiprocessing import get_context

import pytest

from tactics.cli.common import opened
from tactics.cli.main import COMMANDS
from tactics.model.terrain import Terrain
from tactics.system import i18n, settings
from tactics.system.i18n import _, ngettext
from tactics.words import names
from tests import catalogue

UPDATE = "run `python -m tests.catalogue` and fill in what it lists"
ENGLISH = re.compile(
    r"\b(the|and|is|of|to|with|Usage|Error|Options|Commands|arguments|required|default)\b"
)
each_language = pytest.mark.parametrize("code", catalogue.TRANSLATED)


def entries(messages):
    return {(message.context, message.id): message for message in messages if message.id}


def placeholders(text):
    """With their formats, but without the cases that only a translation has."""
    fields = string.Formatter().parse(text)
    return {(n, "" if spec in i18n.CASES else spec) for _, n, spec, _ in fields if n is not None}


def english_in(text):
    return ENGLISH.findall(re.sub(r"--\w+", "", text))


@each_language
def test_every_message_is_translated_and_none_is_left_over(code):
    stored = catalogue.stored(code)
    have, wanted = entries(stored), entries(catalogue.extracted())
    done = {key for key, m in have.items() if all(catalogue.forms(m.string)) and not m.fuzzy}
    assert wanted.keys() - done == set(), UPDATE
    assert have.keys() - wanted.keys() == set(), UPDATE
    assert not stored.obsolete, UPDATE


@each_language
def test_translations_keep_their_placeholders(code):
    for message in entries(catalogue.stored(code)).values():
        if "{braces}" in message.id:  # the word in real braces, never filled in
            continue
        sources, texts = catalogue.forms(message.id), catalogue.forms(message.string)
        for source, text in zip(sources, texts, strict=True):
            assert text.count("|") in (source.count("|"), len(i18n.CASES)), source
            for form in text.split("|") if text else ():
                assert placeholders(form) == placeholders(source), source


def test_a_text_with_no_translation_stays_as_it_is():
    i18n.use("de")
    for text in ("", "a|b|c|d"):
        assert _(text) == i18n.pgettext("zone", text) == text


def test_each_reader_has_a_language():
    with i18n.speaking("de"):
        assert _("Total") != "Total"
        assert Context().run(_, "Total") == "Total"
    assert _("Total") == "Total"


@pytest.mark.parametrize(
    ("system", "setting", "expected"),
    [
        ({"LANG": "de_AT.UTF-8"}, "", "de"),
        ({"LANG": "de_DE", "LC_ALL": "C"}, "", "en"),
        ({"LANG": "en_GB", "LC_MESSAGES": "de_CH"}, "", "de"),
        ({"LANG": "en_GB", "LANGUAGE": "fr:de:en"}, "", "de"),
        ({"LANG": "fr_FR"}, "", "en"),
        ({"LANG": "de_DE"}, "en", "en"),
        ({"LANG": "en_GB"}, "de", "de"),
        ({"LANG": "de_DE"}, "klingon", "de"),
    ],
)
def test_the_setting_comes_before_the_system(monkeypatch, tmp_path, system, setting, expected):
    for name in (i18n.VARIABLE, "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(name, raising=False)
    for name, value in {**system, "TACTICS_DATA": str(tmp_path)}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(i18n, "_chosen", [])
    settings.current().language = setting
    assert i18n.language() == expected


def test_lang_comes_before_the_setting_even_in_help(tmp_path):
    (tmp_path / "settings.json").write_text(json.dumps({"language": "de"}))
    env = {**os.environ, "TACTICS_DATA": str(tmp_path), i18n.VARIABLE: ""}

    def helped(*more):
        command = [sys.executable, "-m", "tactics", "fire", "--help", *more]
        return subprocess.run(command, env=env, capture_output=True, check=True).stdout

    assert b"In JSON antworten." in helped()
    assert b"Answer in JSON." in helped("--lang=en")


def test_worker_processes_speak_the_same_language():
    i18n.use("de")
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert pool.submit(names.terrain_name, Terrain.WALL).result() == "Wand"


def test_german_numbers_and_cases():
    i18n.use("de")
    assert names.percent(0.382) == "38,2\N{NO-BREAK SPACE}%"
    assert names.place((4, 4.5)) == "(3,5; 4)"
    lamps = ngettext("{count:,} lamp", "{count:,} lamps", 1200)
    assert lamps.format(count=1200) == "1.200 Lampen"
    cupboard = _("the {thing}").format(thing=names.terrain_name(Terrain.CUPBOARD))
    assert cupboard == "der Schrank"
    assert _("Fire at {target}").format(target=cupboard) == "Auf den Schrank feuern"
    assert _("Fire at {target}").format(target="a|b|c|{d}") == "Auf a|b|c|{d} feuern"


def test_only_bundled_texts_are_translated():
    i18n.use("de")
    found = opened(catalogue.ROOT / "maps/street.toml")
    assert (found.title, found.scene.title) == ("Marktstraße", "Market Street")
    assert replace(found, scene=replace(found.scene, title="Open")).title == "Open"
    assert [names.side_name(side) for side in ("red", "Wall")] == ["Rot", "Wall"]


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_is_german(run, command):
    ran = run(*command.split(), "--help", "--lang", "de")
    assert ran.out.startswith("Aufruf: ")
    assert not english_in(ran.out)


@pytest.mark.parametrize(
    "line",
    [
        "odds",
        "od",
        "odds ambush --jsn",
        "fire ambush S A --seed x",
        "replay a b",
        "replay a b c",
        "fire ambush S A --seed",
        "fire ambush S A --rols 1",
        "fire ambush S A --json=1",
        "render ambush",
        "play nowhere.toml",
        "learn nothing",
        "odds ambush S nobody",
        "odds ambush --lang fr",
    ],
)
def test_errors_are_german(run, line):
    ran = run("--lang", "de", *line.split())
    assert ran.status == 2
    assert not english_in(re.sub(r"\w+(-\w+)+", "", ran.err))
    assert not re.search("Missing|No such|valid|unexpected|Did you|requires|does not|Try", ran.err)


def without_sentences(data):
    if isinstance(data, list):
        return [without_sentences(item) for item in data]
    if isinstance(data, dict):
        return {key: without_sentences(value) for key, value in data.items()}
    return None if isinstance(data, str) and " " in data else data


@pytest.mark.parametrize(
    "line",
    [
        "sight two-touches S A",
        "odds mill-yard A B",
        "fire person-in-line S A --seed 1",
        "area ambush Ron --aim 9,3 --length 12 --seed 1",
        "check {root}/maps/street.toml",
        "analyze house-corner",
        "simulate village --games 2 --jobs 1",
        "replay {root}/tests/samples/fight-1.fight",
        "convert {root}/tests/samples/room.uvtt -o room.toml",
        "render street -o street.png",
    ],
)
def test_commands_answer_in_german_and_their_json_stays(run, monkeypatch, tmp_path, line):
    monkeypatch.chdir(tmp_path)
    words = [word.format(root=catalogue.ROOT) for word in shlex.split(line)]
    ran = run(*words, "--lang", "de")
    assert ran.status == 0, ran.err
    assert not english_in(ran.out)
    if words[0] not in ("convert", "render"):
        german, english = (run(*words, "--json", "--lang", code).json for code in ("de", "en"))
        assert without_sentences(german) == without_sentences(english)


def test_the_german_quick_start_shows_what_happens(run):
    page = (catalogue.ROOT / "README.de.md").read_text(encoding="utf-8")
    [(line, shown)] = re.findall(r"\$ tactics (.*)\n([^`]*)```", page)
    assert run(*line.split()).out == shown
