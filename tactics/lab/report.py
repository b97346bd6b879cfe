"""The whole analysis of a scenario, and the page that shows it."""

import base64
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from html import escape

import numpy as np

from tactics.engine.skirmish.setup import fightable
from tactics.lab import advice, high_ground
from tactics.lab.findings import Finding, findings
from tactics.lab.ground import ground, inside_props, regions
from tactics.lab.heat import MEASURES, Heat, HeatQuery, has_doors, heat, with_doors
from tactics.lab.pictures import (
    finding_marks,
    heat_marks,
    side_marks,
    vantage_legend,
    vantage_picture,
)
from tactics.lab.sides import MOST_SIDES, Side, alike, measured
from tactics.lab.trial import GAMES, Fairness, Trial, settle
from tactics.lab.uneven import WAYS_SHOWN, entrances, outcome, settled, table, uneven
from tactics.model.expectations import WinClaim
from tactics.model.scene import Scene
from tactics.picture.fights import zones
from tactics.picture.heat import banded, by_day
from tactics.picture.poster import Poster
from tactics.picture.view import Composer
from tactics.sight.index import standable
from tactics.system.errors import TacticsError
from tactics.system.i18n import _, language, ngettext
from tactics.system.jobs import Progress
from tactics.words import names

MOST_FIGURES, _MOST_SQUARES = 24, 10_000  # a larger fight is played only if that is asked for

_STYLE = """
body { margin: 0 auto; padding: 24px; max-width: 1080px; background: #11141b; color: #e8ecf3;
       font: 16px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h2 { margin-top: 40px; } p { color: #9aa5b8; } img { max-width: 100%; display: block; }
details { background: #1b202a; border-left: 4px solid #80c0ff; border-radius: 6px; margin: 8px 0; }
details.serious { border-color: #ff685c; } summary { padding: 10px 14px; cursor: pointer; }
table { border-collapse: collapse; } li { color: #9aa5b8; }
th, td { padding: 6px 18px; border-bottom: 1px solid #2b3240; text-align: right; }
td:first-child { padding-left: 0; text-align: left; }
"""


@dataclass(frozen=True)
class Appraisal:
    findings: list[Finding]
    left_out: int
    sides: list[Side]
    gaps: list[str]  # what games would not tell either
    unplayable: str = ""  # why no game can be played
    trial: Trial | None = None

    @property
    def playable(self) -> bool:
        return bool(self.sides) and not self.unplayable

    @property
    def may_be_uneven(self) -> bool:
        unsettled = self.trial is not None and self.trial.standing is Fairness.UNSETTLED
        return unsettled or any(finding.kind == "uneven" for finding in self.findings)

    @property
    def not_examined(self) -> list[str]:
        if self.trial:
            return [_("How people play: they may find what the computer does not."), *self.gaps]
        if not self.sides:
            return [_("Whether the fight is fair: that takes figures on two sides."), *self.gaps]
        return [
            _("How the fight goes: no game was played. Simulating tells who wins."),
            _("Initiative, ammunition and surprise."),
            _("Fire from places that take more than one move to reach."),
            *self.gaps,
        ]


@dataclass(frozen=True)
class Analysis:
    survey: Appraisal
    maps: list[tuple[HeatQuery, Heat]]
    vantages: list[high_ground.Overlook]
    advised: advice.Advice | None = None


def _gaps(scene: Scene, sides: list[Side]) -> Iterator[str]:
    if any(not alike(scene, sides[0].name, side.name) for side in sides):
        yield _("Whether the sides' different objectives are equally hard.")
    if len(scene.sides) > MOST_SIDES:
        yield _("All but the first {count} sides.").format(count=MOST_SIDES)
    if any(isinstance(claim, WinClaim) for claim in scene.claims):
        yield _("The win rates that the scenario expects: the command check plays those.")
    floor = standable(scene.board) & ~np.isin(regions(scene.board), [*inside_props(scene.board)])
    if count := int((floor & ~ground(scene)).sum()):
        if scene.mission.ground:
            text = _("Floor outside the marked ground (squares: {count}).")
        elif scene.figures or scene.mission.deploy:
            text = _("Floor that no figure can reach (squares: {count}).")
        else:
            text = _(
                "Floor that was taken to lie off the map (squares: {count}). "
                "If that is wrong, place a figure, or mark the ground with the Mission tool."
            )
        yield text.format(count=count)


def survey(scene: Scene, progress: Progress = lambda _done, _total: None) -> Appraisal:
    sides = measured(scene, progress)
    found, left_out = findings(scene, uneven(scene, sides))
    return Appraisal(found, left_out, sides, [*_gaps(scene, sides)], _unplayable(scene))


def _unplayable(scene: Scene) -> str:
    try:
        fightable(scene)
    except TacticsError as error:
        return str(error)
    return ""


def usual_games(scene: Scene) -> int:
    """The most that are played unasked."""
    small = len(scene.figures) <= MOST_FIGURES and scene.board.terrain.size <= _MOST_SQUARES
    return GAMES if small else 0


def with_trial(surveyed: Appraisal, played: Trial | None) -> Appraisal:
    if played is None:
        return surveyed
    found = settled(surveyed.findings, surveyed.sides, played)
    return replace(surveyed, findings=found, trial=played)


def with_games(
    scene: Scene, analysis: Analysis, games: int, progress: Progress, *, in_process: bool
) -> Analysis:
    if not (games and analysis.survey.playable):
        return analysis
    played = settle(scene, progress, games, in_process=in_process)
    return replace(analysis, survey=with_trial(analysis.survey, played))


def _questions(scene: Scene, sample: int | None) -> list[HeatQuery]:
    asked = [HeatQuery(measure, sample=sample) for measure in ("exposure", "positions", "longest")]
    asked[1:1] = [HeatQuery("threat", side=side, sample=sample) for side in scene.sides[:8]]
    return [*asked, HeatQuery("doors", sample=sample)] if has_doors(scene.board) else asked


def analyze(scene: Scene, sample: int | None, step: Callable[[str], Progress]) -> Analysis:
    """No game is played. `step` is given the name and number of each part of the work."""
    asked = _questions(scene, sample)
    titles = [_(MEASURES[question.measure][0]) for question in asked]
    titles += [_(high_ground.HEADING)] if scene.board.heights else []
    titles.append(_("The sides"))
    text = _("{step} (step {number} of {steps})")
    steps = (
        step(text.format(step=title, number=number, steps=len(titles)))
        for number, title in enumerate(titles, 1)
    )
    maps = [(question, heat(scene, question, next(steps))) for question in asked]
    vantages = high_ground.vantages(scene, sample, next(steps)) if scene.board.heights else []
    return Analysis(survey(scene, next(steps)), maps, vantages)


def verdict(surveyed: Appraisal) -> str:
    found, left_out = surveyed.findings, surveyed.left_out
    if not found and surveyed.may_be_uneven:
        return _("No finding, but the fight may be uneven.")
    if not found:
        return _("Nothing was found wrong in what was examined.")
    text = ngettext("{n} finding.", "{n} findings.", len(found)).format(n=len(found))
    more = ngettext(
        "{n} more of the same kinds is left out.",
        "{n} more of the same kinds are left out.",
        left_out,
    )
    return f"{text} {more.format(n=left_out)}" if left_out else text


def fairness(surveyed: Appraisal) -> str:
    """What games have shown, or that none was played. It goes wherever the verdict does."""
    if not (played := surveyed.trial):
        if surveyed.unplayable:
            return _("No game was played: {cause}").format(cause=surveyed.unplayable)
        return _("No game was played, so one side may still win nearly every time.")
    said = {
        Fairness.UNEVEN: _("That is uneven."),
        Fairness.SOUND: _("No side wins nine games in ten."),
        Fairness.UNSETTLED: _("It takes more games to tell whether a side is far ahead."),
    }
    return f"{outcome(played)} {said[played.standing]}"


def _image(png: bytes, alt: str) -> str:
    return f'<img alt="{escape(alt)}" src="data:image/png;base64,{base64.b64encode(png).decode()}">'


def _table(rows: list[list[str]]) -> Iterator[str]:
    yield "<table>"
    for n, row in enumerate(rows):
        tag = "td" if n else "th"
        yield "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>"
    yield "</table>"


def _body(scene: Scene, title: str, analysis: Analysis) -> Iterator[str]:
    from tactics.picture.raster.png import close_up, png  # noqa: PLC0415

    size, composer, lit = (scene.board.width, scene.board.height), Composer(), by_day(scene)
    areas = [*zones(scene, deploying=True, unused=True)]
    yield f"<h1>{escape(title)}</h1><p>{escape(names.scenario_text(scene.description))}</p>"
    yield _image(png(Poster(composer.compose(scene, beneath=areas), size)), title)
    yield f"<h2>{escape(_('Findings'))}</h2>"
    yield from (f"<p>{escape(said(analysis.survey))}</p>" for said in (verdict, fairness))
    for finding in analysis.survey.findings:
        picture = composer.compose(lit, beneath=areas).plus(finding_marks(scene, finding))
        around = [finding.at, *(finding.line or ())]
        around += [at for _side, path in finding.paths for at in path]
        yield '<details class="serious" open>' if finding.serious else "<details>"
        yield f"<summary>{escape(finding.message)}</summary>"
        yield _image(close_up(picture, size, around), finding.text) + "</details>"
    if analysis.advised:
        yield f"<h2>{escape(_(advice.HEADING))}</h2>"
        yield from (f"<p>{escape(line)}</p>" for line in advice.lines(analysis.advised))
    if sides := analysis.survey.sides:
        yield f"<h2>{escape(_('The sides'))}</h2>"
        yield from _table(table(sides))
        yield from (f"<p>{escape(line)}</p>" for line in (*entrances(sides), _(WAYS_SHOWN)))
        picture = composer.compose(lit, beneath=[*areas, *side_marks(scene, sides)])
        yield _image(png(Poster(picture, size)), _("The sides"))
    if analysis.vantages:
        yield f"<h2>{escape(_(high_ground.HEADING))}</h2><p>{escape(_(high_ground.MEANING))}</p>"
    for vantage in analysis.vantages:
        name = high_ground.title(scene, vantage)
        yield f"<h3>{escape(name)}</h3><p>{escape(high_ground.summary(vantage))}</p>"
        picture = vantage_picture(composer, lit, vantage)
        yield _image(png(Poster(picture, size, legend=vantage_legend())), name)
    yield f"<h2>{escape(_('Not examined'))}</h2><ul>"
    yield from (f"<li>{escape(line)}</li>" for line in analysis.survey.not_examined)
    yield "</ul>"
    for question, found in analysis.maps:
        shading, legend = banded(found.values)
        shown = with_doors(lit, question.doors)
        picture = composer.compose(shown, shading=shading).plus(heat_marks(scene, found))
        yield f"<h2>{escape(found.title)}</h2><p>{escape(found.meaning)}</p>"
        yield _image(png(Poster(picture, size, legend=legend)), found.title)


def page(scene: Scene, title: str, analysis: Analysis) -> str:
    """One file that loads nothing and runs nothing."""
    policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
    head = (
        f'<!doctype html><html lang="{language()}"><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style>"
    )
    return "\n".join([head, *_body(scene, title, analysis), "</html>\n"])
