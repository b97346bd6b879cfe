"""`analyze`."""

import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import numpy as np

from tactics.cli.advice import advice_data, advice_lines, advised, trial_data
from tactics.cli.batches import aligned
from tactics.cli.common import FILE, JSON, RULES, answer, opened, whole
from tactics.engine.skirmish.setup import fightable
from tactics.formats.files import FileError, check_writable, write_atomically
from tactics.lab import high_ground, report, uneven
from tactics.lab.findings import Finding
from tactics.lab.heat import SAMPLE, Heat, HeatQuery, usual_sample
from tactics.lab.sides import Side
from tactics.model.board import Board
from tactics.model.scene import Scene
from tactics.system.errors import TacticsError
from tactics.system.i18n import N_, _, number
from tactics.system.jobs import Progress
from tactics.words import names

_QUIET, _SLOW = 2, 60  # seconds
_DUEL = 4  # figures; the games of so few are over before a worker process has started


class _Reporter:
    """Silent for quick work. For slow work it shows each step's progress, and offers a sample."""

    def __init__(self, *, sampled: bool) -> None:
        self._offered = sampled

    def __call__(self, step: str) -> Progress:
        told, before = time.monotonic(), None

        def progress(done: int, total: int) -> None:
            nonlocal told, before
            now, share = time.monotonic(), done / max(1, total)
            # By the latest pace, since a step may begin by compiling, or with half its work done.
            if before is None or share < before:
                told, before = now, share
            if now - told < _QUIET or share == before:
                return
            left = (now - told) * (1 - share) / (share - before)
            told, before = now, share
            text = _("{step}: {share} done, about {seconds} s left in this step")
            facts = {"step": step, "share": number(f"{share:.0%}"), "seconds": round(left)}
            click.echo(text.format(**facts), err=True)
            if left > _SLOW and not self._offered:
                self._offered = True
                text = _("For a quick estimate, stop this and add --sample {count}.")
                click.echo(text.format(count=SAMPLE), err=True)

        return progress


def _game_counter(hint: str = "") -> Progress:
    told, before = time.monotonic(), -1

    def progress(done: int, total: int) -> None:
        nonlocal told, before
        if done > before and time.monotonic() - told >= _QUIET:
            text = _("Playing game {number} of at most {games}…").format(
                number=done + 1, games=total
            )
            click.echo(f"{text} {hint}".strip() if before < 0 else text, err=True)
            told, before = time.monotonic(), done

    return progress


def _as_data(question: HeatQuery, heat: Heat) -> dict[str, Any]:
    return {
        "measure": question.measure,
        "side": question.side,
        "most": heat.values.max().item(),
        "places": heat.places,
        "lines": heat.lines,
    }


def _finding_data(finding: Finding) -> dict[str, Any]:
    return {
        "kind": finding.kind,
        "at": finding.at,
        "serious": finding.serious,
        "line": finding.line,
        "message": finding.message,
        "mend": finding.mend or None,
        "side": finding.side,
    }


def _side_data(side: Side) -> dict[str, Any]:
    return {
        "figures": len(side.squad),
        "strength": side.strength,
        "rounds_to_objective": side.rounds,
        "cover_at_start": side.cover_at_start,
        "cover_on_the_way": side.cover_on_the_way,
        "under_fire": side.under_fire,
        "ways_in": [
            {"at": way.entrance, "under_fire": side.share_exposed(way), "path": way.path}
            for way in side.ways
        ],
    }


def _vantage_data(board: Board, vantage: high_ground.Overlook) -> dict[str, Any]:
    return {
        "kind": vantage.kind,
        "side": vantage.side,
        "at": vantage.at,
        "height_m": float(board.ground_at(vantage.at)) if vantage.at else None,
        "squares": int(vantage.area.sum()),
        "commands": vantage.share(vantage.commanded),
        "dead_ground": np.argwhere(vantage.dead)[:, ::-1].tolist(),
        "reachable": vantage.reachable,
        "rounds": {side: rounds for side, (rounds, _path) in vantage.arrivals.items()},
        "first": vantage.first,
    }


def _vantage_lines(scene: Scene, vantages: list[high_ground.Overlook]) -> list[str]:
    lines = [f"  {high_ground.title(scene, v)}: {high_ground.summary(v)}" for v in vantages]
    return ["", _(high_ground.HEADING), f"  {_(high_ground.MEANING)}", *lines] if lines else []


def _survey_lines(survey: report.Appraisal) -> list[str]:
    lines = [report.verdict(survey), report.fairness(survey)]
    lines += [f"{'!' if f.serious else '-'} {f.message}" for f in survey.findings]
    sides = [*aligned(uneven.table(survey.sides)), *uneven.entrances(survey.sides)]
    for heading, part in ((_("The sides"), sides), (_("Not examined"), survey.not_examined)):
        lines += ["", heading, *(f"  {line}" for line in part)] if part else []
    return lines


def _as_text(heat: Heat) -> str:
    places = [names.spot(place) for place in heat.places]
    places += [f"{names.spot(start)}–{names.spot(end)}" for start, end in heat.lines]
    text = _("At most {most}. Highest at: {places}") if places else _("At most {most}.")
    peaks = text.format(most=names.decimal(heat.values.max()), places=" ".join(places))
    return f"\n{heat.title}\n  {heat.meaning}\n  {peaks}"


@click.command(help=N_("Find what is wrong with a scenario, and draw its heat maps."))
@FILE
@click.option(
    "-o", "--output", type=Path, metavar="REPORT.html", help=N_("Write a page with the pictures.")
)
@click.option(
    "--sample", type=whole, metavar="N", help=N_("Estimate the heat maps from N squares.")
)
@click.option(
    "--advise", is_flag=True, help=N_("Play changes to an uneven map, and list those that help.")
)
@click.option("--exact", is_flag=True, help=N_("Take no sample, however large the map is."))
@click.option(
    "--games", type=whole, metavar="N", help=N_("Play at most N games to see who wins; 0 for none.")
)
@RULES
@JSON
def analyze(
    file: Path,
    output: Path | None,
    sample: int | None,
    exact: bool,
    games: int | None,
    advise: bool,
    rules: str | None,
    json: bool,
) -> None:
    found = opened(file, rules)
    if sample is not None and sample < 1:
        raise FileError(file, "--sample", _("give a number above 0."))
    if sample and exact:
        raise FileError(file, "--exact", _("give either this or --sample."))
    if games is not None and games < 0:
        raise FileError(file, "--games", _("give 0 or a number above it."))
    if output:
        if output.suffix.lower() not in (".html", ".htm"):
            raise FileError(output, "", _("the name of the report must end in .html."))
        check_writable(output)
    if advise:
        try:
            fightable(found.scene)
        except TacticsError as error:
            raise FileError(file, "--advise", str(error)) from None
    sample = None if exact else sample or usual_sample(found.scene)
    if advise and games == 0:
        raise FileError(file, "--games", _("advice needs games, so leave out this or --advise."))
    if games is None:
        games = 0 if advise else report.usual_games(found.scene)  # advice plays the map as it is
    analysis = report.analyze(found.scene, sample, _Reporter(sampled=exact or bool(sample)))
    here = len(found.scene.figures) <= _DUEL
    counter = _game_counter("" if advise else _("With --games 0 none is played."))
    analysis = report.with_games(found.scene, analysis, games, counter, in_process=here)
    counsel = advised(found.scene, _game_counter()) if advise else None
    analysis = replace(analysis, advised=counsel)
    if counsel and not analysis.survey.trial:
        analysis = replace(analysis, survey=report.with_trial(analysis.survey, counsel.before))
    if output:
        write_atomically(output, report.page(found.scene, found.title, analysis))
    survey, board = analysis.survey, found.scene.board
    data = {
        "findings": [_finding_data(finding) for finding in survey.findings],
        "left_out": survey.left_out,
        "sides": {side.name: _side_data(side) for side in survey.sides},
        "not_examined": survey.not_examined,
        "advice": counsel and advice_data(counsel),
        "played": survey.trial and {**trial_data(survey.trial), "standing": survey.trial.standing},
        "fairness": report.fairness(survey),
        "sample": sample,
        "maps": [_as_data(*each) for each in analysis.maps],
        "vantages": [_vantage_data(board, vantage) for vantage in analysis.vantages],
    }
    lines = [*_survey_lines(survey), *advice_lines(counsel, survey)]
    lines += _vantage_lines(found.scene, analysis.vantages)
    answer(json, data, [*lines, *(_as_text(heat) for _query, heat in analysis.maps)])
