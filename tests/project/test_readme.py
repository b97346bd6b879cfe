import doctest
import re
import shlex
import subprocess
import sys

import pytest

from tests.places import ROOT

README = (ROOT / "README.md").read_text(encoding="utf-8")


PAGES = "".join(page.read_text(encoding="utf-8") for page in sorted(ROOT.glob("docs/*.md")))
COMMANDS = README + (ROOT / "README.de.md").read_text(encoding="utf-8") + PAGES


def blocks(language, text=README):
    return re.findall(rf"(?s)```{language}\n(.*?)```", text)


@pytest.mark.parametrize(
    "shown", [blocks("python"), blocks("pycon", PAGES)], ids=["README", "docs"]
)
def test_the_python_examples_give_what_they_show(shown, monkeypatch):
    monkeypatch.chdir(ROOT)
    examples = doctest.DocTestParser().get_doctest("\n".join(shown), {}, "examples", "", 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert (failed, tried > 0) == (0, True)


@pytest.mark.parametrize("example", "".join(blocks("console", COMMANDS)).split("$ ")[1:])
def test_the_commands_print_what_they_show(example):
    command, _, shown = example.partition("\n")
    run = [sys.executable, "-m", *shlex.split(command)]
    assert subprocess.run(run, cwd=ROOT, capture_output=True, text=True, check=True).stdout == shown


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]), ids=str)
def test_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    for link, anchor in re.findall(r"\]\(([^)#: ]*)(?:#([^) ]+))?(?: [^)]*)?\)", text):
        target = page.parent / link if link else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


@pytest.mark.parametrize(
    ("image", "command"), re.findall(r'\((images/\S+) "tactics (.*)"\)', PAGES)
)
def test_each_diagram_is_what_its_command_draws(image, command, run, tmp_path):
    """To renew one, run the command in its title with -o docs/images/NAME.svg."""
    assert run(*command.split(), "-o", tmp_path / "new.svg").status == 0
    new, old = (
        path.read_text(encoding="utf-8") for path in (tmp_path / "new.svg", ROOT / "docs" / image)
    )
    assert new == old
