"""What `check` prints and writes: text, JSON, JUnit XML and pictures."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree as ET

from tactics.cli.common import answer
from tactics.lab.claims import CheckResult
from tactics.picture.exhibit import pictured
from tactics.picture.poster import Poster
from tactics.system.i18n import _

# XML cannot hold these, not even escaped; a file's name can.
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass
class Checked:
    path: Path
    results: list[CheckResult] = field(default_factory=list)
    error: str | None = None
    sources: tuple[Path, ...] = ()  # none if it could not be opened

    @property
    def failures(self) -> list[tuple[int, CheckResult]]:
        """Each with the number of its entry in the file."""
        return [(n, result) for n, result in enumerate(self.results, 1) if not result.passed]


def tell(files: Sequence[Checked], *, as_json: bool) -> None:
    lines, failures = [], []
    for file in files:
        for number, result in file.failures:
            rows, problems = result.drawing, "; ".join(result.problems)
            lines.append(f"{file.path}: {result.name}: {problems}. {result.explanation}")
            lines += ["", *rows, ""] if rows else []
            about = {"name": result.name, "problems": result.problems, "entry": number}
            failures.append({"file": str(file.path), **about, "drawing": rows})
    errors = [{"file": str(file.path), "message": file.error} for file in files if file.error]
    passed = sum(len(file.results) for file in files) - len(failures)
    total = (
        _("{passed} passed, {failed} failed; files not checked: {broken}")
        if errors
        else _("{passed} passed, {failed} failed")
    )
    lines.append(total.format(passed=passed, failed=len(failures), broken=len(errors)))
    if not (passed or failures or errors):
        lines.append(_("There is no [[expect]] to check. In the window, K pins a shot as one."))
    data = {"passed": passed, "failed": len(failures), "failures": failures, "errors": errors}
    answer(as_json, data, lines)


def junit_xml(files: Sequence[Checked]) -> bytes:
    root = ET.Element("testsuites")
    for file in files:
        path, errors = str(file.path), int(file.error is not None)
        tests, failures = str(len(file.results) + errors), str(len(file.failures))
        suite = ET.SubElement(
            root, "testsuite", name=path, tests=tests, failures=failures, errors=str(errors)
        )
        if file.error:
            case = ET.SubElement(suite, "testcase", classname=path, name=file.path.name)
            ET.SubElement(case, "error", message=file.error).text = file.error
        for result in file.results:
            case = ET.SubElement(suite, "testcase", classname=path, name=result.name)
            if not result.passed:
                failure = ET.SubElement(case, "failure", message="; ".join(result.problems))
                failure.text = "\n".join([result.explanation, *result.drawing])
    text = _NOT_XML.sub("?", ET.tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n'.encode()


def pngs(files: Sequence[Checked]) -> Iterator[tuple[str, bytes]]:
    """A file name and a picture for each failure."""
    taken = set[str]()
    for file in files:
        # Two folders may hold scenarios of one name.
        stem, copy = file.path.stem, 1
        while stem.casefold() in taken:
            copy += 1
            stem = f"{file.path.stem}~{copy}"
        taken.add(stem.casefold())
        for number, result in file.failures:
            from tactics.picture.raster.png import png  # noqa: PLC0415

            assert result.exhibit is not None
            (picture, key), board = pictured(result.exhibit), result.exhibit.scene.board
            caption = [f"{file.path.name}: {result.name}", "; ".join(result.problems)]
            caption = [_NOT_XML.sub("?", line) for line in (*caption, result.explanation)]
            image = png(Poster(picture, (board.width, board.height), caption, key))
            yield f"{stem}-{number}.png", image
