"""Holding a scenario to its own expectations."""

from dataclasses import dataclass

from tactics.formats import lookup
from tactics.formats.expectations import entries
from tactics.formats.load import Opened
from tactics.formats.typed_toml import Document
from tactics.games import game_of
from tactics.games.verdict import Shot
from tactics.lab import claims
from tactics.lab.claims import Judged, differs, written
from tactics.model.expectations import Claim, ConeClaim, LineClaim, RouteClaim, WinClaim
from tactics.model.geometry import square_at
from tactics.model.mission import Zone
from tactics.model.scene import Expectation, Scene
from tactics.picture.ascii import drawing
from tactics.picture.exhibit import Exhibit
from tactics.system.errors import TacticsError
from tactics.system.i18n import _
from tactics.words import reasons, shots


@dataclass(frozen=True)
class CheckResult:
    number: int  # of its entry in the file, from 1
    name: str
    problems: tuple[str, ...]
    explanation: str
    exhibit: Exhibit | None  # kept only for a failure

    @property
    def passed(self) -> bool:
        return not self.problems

    @property
    def drawing(self) -> list[str]:
        """Empty for a win rate, which has no place on the board."""
        return drawing(self.exhibit) if self.exhibit and self.exhibit.places else []


def _shot(scene: Scene, expected: Expectation) -> Judged:
    shooter = lookup.figure(scene, expected.shooter)
    target = lookup.target(scene, expected.target, anywhere=True)
    verdict = game_of(scene).assess(scene, Shot(shooter, target, expected.blind))
    found = {
        "cover": verdict.line.cover,
        "touches": len(verdict.line.trace.touches),
        "modifier": verdict.total if verdict.allowed else _("no shot"),
        "allowed": verdict.allowed,
    }
    problems = tuple(
        problem
        for key, value in found.items()
        if getattr(expected, key) is not None
        for problem in differs(key, value, getattr(expected, key))
    )
    explanation = shots.about_line(scene, verdict.line)
    explanation = " ".join([explanation, *shots.which_line(verdict)])
    if verdict.refusal:
        explanation += " " + reasons.sentence(verdict.refusal)
    name = _("{shooter} to {target}")
    name = name.format(shooter=written(expected.shooter), target=written(expected.target))
    places = (Zone(verdict.origin), Zone(square_at(verdict.line.end)))
    return Judged(name, problems, explanation, Exhibit(scene, places, verdict.line, verdict))


def judged(scene: Scene, entry: Expectation | Claim) -> Judged:
    match entry:
        case Expectation():
            return _shot(scene, entry)
        case ConeClaim():
            return claims.cone(scene, entry)
        case RouteClaim():
            return claims.route(scene, entry)
        case LineClaim():
            return claims.lines(scene, entry)
        case WinClaim():
            return claims.wins(scene, entry)


def check(opened: Opened) -> list[CheckResult]:
    results = []
    for index, entry in enumerate(entries(opened.scene)):
        try:
            name, problems, explanation, exhibit = judged(opened.scene, entry)
        except TacticsError as error:
            document = Document(opened.path, opened.text or "", {})
            raise document.error(["expect", index], str(error)) from None
        results.append(
            CheckResult(index + 1, name, problems, explanation, exhibit if problems else None)
        )
    return results
