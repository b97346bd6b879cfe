"""`analyze`."""

import time
from pathlib import Path
from typing import Any

import click

from tactics.cli.common import FILE, JSON, RULES, answer, opened, protect, whole
from tactics.formats.files import FileError, write_atomically
from tactics.i18n import N_, _, number
from tactics.lab import report
from tactics.lab.heat import MEASURES, SAMPLE, Heat, HeatQuery
from tactics.sight.exposure import Progress
from tactics.words import names

_QUIET, _SLOW = 2, 60  # seconds


class _Reporter:
    """Silent for quick work. For slow work it shows progress, and offers a sample once."""

    def __init__(self, *, sampled: bool) -> None:
        self._offered = sampled

    def __call__(self, question: HeatQuery) -> Progress:
        began = told = time.monotonic()

        def progress(done: int, total: int) -> None:
            nonlocal told
            if (now := time.monotonic()) - told < _QUIET or not done:
                return
            told, left = now, (now - began) * (total - done) / done
            text = _("{measure}: {share} done, about {seconds} s left")
            name, share = _(MEASURES[question.measure]), number(f"{done / total:.0%}")
            click.echo(text.format(measure=name, share=share, seconds=round(left)), err=True)
            if left > _SLOW and not self._offered:
                self._offered = True
                text = _("For a quick estimate, stop this and add --sample {count}.")
                click.echo(text.format(count=SAMPLE), err=True)

        return progress


def _as_data(question: HeatQuery, heat: Heat) -> dict[str, Any]:
    return {
        "measure": question.measure,
        "side": question.side,
        "most": heat.values.max().item(),
        "places": heat.places,
        "lines": heat.lines,
    }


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
@RULES
@JSON
def analyze(
    file: Path, output: Path | None, sample: int | None, rules: str | None, json: bool
) -> None:
    found = opened(file, rules)
    if sample is not None and sample < 1:
        raise FileError(file, "--sample", _("give a number above 0."))
    if output:
        if output.suffix.lower() not in (".html", ".htm"):
            raise FileError(output, "", _("the name of the report must end in .html."))
        protect(file, output)
    analysis = report.analyze(found.scene, sample, _Reporter(sampled=sample is not None))
    if output:
        write_atomically(output, report.page(found.scene, found.title, analysis))
    data = {
        "findings": [
            {"kind": f.kind, "at": f.at, "serious": f.serious, "line": f.line, "message": f.text}
            for f in analysis.findings
        ],
        "left_out": analysis.left_out,
        "sample": sample,
        "maps": [_as_data(*each) for each in analysis.maps],
    }
    lines = [f"{'!' if f.serious else '-'} {f.text}" for f in analysis.findings]
    summary = report.verdict(analysis.findings, analysis.left_out)
    answer(json, data, [summary, *lines, *(_as_text(heat) for _question, heat in analysis.maps)])
