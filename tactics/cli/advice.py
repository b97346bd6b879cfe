"""What `analyze --advise` adds: its progress bar, and its answer as data."""

import sys
from dataclasses import asdict
from typing import Any

from tactics.cli.batches import progress_bar
from tactics.lab.advice import HEADING, Advice, advise, lines
from tactics.lab.report import Appraisal
from tactics.lab.trial import Trial
from tactics.model.scene import Scene
from tactics.system.i18n import _
from tactics.system.jobs import Progress


def advised(scene: Scene, in_lines: Progress) -> Advice:
    """Ctrl-C cancels it. `in_lines` stands in for the bar where there is no terminal."""
    if not sys.stderr.isatty():
        return advise(scene, in_lines, in_process=False)
    with progress_bar(_("Trying changes")) as bar:
        task = bar.add_task("")
        return advise(
            scene,
            lambda done, total: bar.update(task, completed=done, total=total),
            in_process=False,
        )


def advice_lines(advice: Advice | None, survey: Appraisal) -> list[str]:
    if advice:
        return ["", _(HEADING), *(f"  {line}" for line in lines(advice))]
    if survey.may_be_uneven:
        return ["", _("Add --advise to play changes that may make the fight even.")]
    return []


def trial_data(played: Trial) -> dict[str, Any]:
    rates = played.rates
    return {
        "games": played.games,
        "rates": {side: asdict(rates[side]) for side in played.sides},
        "draws": rates[None].count,
    }


def advice_data(advice: Advice) -> dict[str, Any]:
    return {
        "result": advice.counsel,
        "games": advice.games,
        "tried": advice.tried,
        "before": trial_data(advice.before),
        "offers": [
            {"kind": offer.change.kind, "change": offer.change.text, **trial_data(offer.measured)}
            for offer in advice.offers
        ],
    }
