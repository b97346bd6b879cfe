"""The whole analysis of a scenario, and the page that shows it."""

import base64
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from html import escape

from tactics.i18n import _, language, ngettext
from tactics.lab.findings import Finding, findings
from tactics.lab.heat import Heat, HeatQuery, has_doors, heat, with_doors
from tactics.lab.pictures import finding_marks, heat_marks
from tactics.model.scene import Scene
from tactics.picture.fights import zones
from tactics.picture.heat import banded, by_day
from tactics.picture.poster import Poster
from tactics.picture.view import Composer
from tactics.sight.exposure import Progress
from tactics.words import names

_STYLE = """
body { margin: 0 auto; padding: 24px; max-width: 1080px; background: #11141b; color: #e8ecf3;
       font: 16px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h2 { margin-top: 40px; } p { color: #9aa5b8; } img { max-width: 100%; display: block; }
details { background: #1b202a; border-left: 4px solid #80c0ff; border-radius: 6px; margin: 8px 0; }
details.serious { border-color: #ff685c; } summary { padding: 10px 14px; cursor: pointer; }
"""


@dataclass(frozen=True)
class Analysis:
    findings: list[Finding]
    left_out: int
    maps: list[tuple[HeatQuery, Heat]]


def analyze(
    scene: Scene, sample: int | None, progress: Callable[[HeatQuery], Progress]
) -> Analysis:
    questions = [
        HeatQuery(measure, sample=sample) for measure in ("exposure", "positions", "longest")
    ]
    questions[1:1] = [HeatQuery("threat", side=side) for side in scene.sides[:8]]
    if has_doors(scene.board):
        questions.append(HeatQuery("doors", sample=sample))
    return Analysis(*findings(scene), [(q, heat(scene, q, progress(q))) for q in questions])


def verdict(found: list[Finding], left_out: int) -> str:
    if not found:
        return _("Nothing was found wrong.")
    text = ngettext("{n} finding.", "{n} findings.", len(found)).format(n=len(found))
    more = ngettext(
        "{n} more of the same kinds is left out.",
        "{n} more of the same kinds are left out.",
        left_out,
    )
    return f"{text} {more.format(n=left_out)}" if left_out else text


def _image(png: bytes, alt: str) -> str:
    return f'<img alt="{escape(alt)}" src="data:image/png;base64,{base64.b64encode(png).decode()}">'


def _body(scene: Scene, title: str, analysis: Analysis) -> Iterator[str]:
    from tactics.picture.raster.png import close_up, png  # noqa: PLC0415

    size, composer, lit = (scene.board.width, scene.board.height), Composer(), by_day(scene)
    areas = [*zones(scene, deploying=True, unused=True)]
    yield f"<h1>{escape(title)}</h1><p>{escape(names.scenario_text(scene.description))}</p>"
    yield _image(png(Poster(composer.compose(scene, beneath=areas), size)), title)
    yield f"<h2>{escape(_('Findings'))}</h2>"
    yield f"<p>{escape(verdict(analysis.findings, analysis.left_out))}</p>"
    for finding in analysis.findings:
        picture = composer.compose(lit, beneath=areas).plus(finding_marks(scene, finding))
        around = [finding.at, *(finding.line or ())]
        yield '<details class="serious">' if finding.serious else "<details>"
        yield f"<summary>{escape(finding.text)}</summary>"
        yield _image(close_up(picture, size, around), finding.text) + "</details>"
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
