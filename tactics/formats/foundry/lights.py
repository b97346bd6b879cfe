"""Lamps, and how light the map is without them.

A lamp reaches as far as the light, is bright for half of that, and shines all round. Outside its
darkness range it is out. Darkness of a half or more gives a dim map under global illumination or
without token vision, and else a dark one. With no global illumination the map is dark if a lamp or
a token gives light, and else bright, with a warning.
"""

import math
from fractions import Fraction

from tactics.formats.foundry.draft import Draft
from tactics.formats.foundry.schema import FoundryGlow, FoundryScene, FoundrySource
from tactics.formats.survey import OnTheLight, RemarkKind
from tactics.model.board import Board, Lamp, Light
from tactics.model.geometry import Point, snapped
from tactics.sight.nearby import walls_between
from tactics.system.i18n import N_, _

_NIGHT = 0.5  # of Foundry's darkness
_MOST_M = 2000
_RIM = 1 / 16  # squares; how far onto the map a lamp is brought

_AS_IN_FOUNDRY = {
    Light.BRIGHT: N_("The map is brightly lit."),
    Light.DIM: N_("The map is dimly lit, as in Foundry; the Light tool changes that."),
    Light.DARK: N_(
        "The map is dark but for its lamps, as in Foundry; the Light tool changes that."
    ),
}
_NO_LAMP_AT_NIGHT = N_(
    "The map is dark, as in Foundry, and no lamp is lit, so nobody can see; "
    "the Light tool changes that."
)
_NO_LAMP_BY_DAY = N_(
    "The map is bright, although the scene has no global light: it has no lamp either, "
    "so nobody could see. The Light tool changes that."
)
_UNSAID = N_(
    "The map is bright, since the scene does not say whether it has global light; "
    "the Light tool changes that."
)


def reach_m(draft: Draft, glow: FoundryGlow) -> float:
    """How far it shines now, or 0. What is lost of it is counted."""
    radii = abs(glow.bright), abs(glow.dim)
    if not (reach := max(radii)):
        return 0
    if not (glow.darkness.holds(draft.darkness) and glow.darknessthreshold <= draft.darkness):
        draft.counts["out"] += 1
        return 0
    if glow.negative or min(glow.bright, glow.dim, glow.luminosity) < 0:
        draft.counts["darkness"] += 1
        return 0
    draft.counts.update(radii=reach != 2 * glow.bright, cone=0 < glow.angle < 360)
    return min(reach * draft.metres_per_unit, _MOST_M)


def radius_m(reach: float) -> Fraction:
    """A lamp is dim to twice its radius, so half the reach keeps the same ground lit."""
    return Fraction(max(1, round(reach * 500)), 1000)


def _onto_the_map(draft: Draft, at: Point) -> Point:
    width, height = draft.size
    return min(max(at[0], _RIM), width - _RIM), min(max(at[1], _RIM), height - _RIM)


def add_lights(draft: Draft, lights: list[FoundrySource]) -> None:
    """One in the padding, as a sun often is, stands at the edge if its light gets there."""
    survey, counts = draft.survey, draft.counts
    shades = Board(survey.terrain, tuple(draft.shades))
    for light in lights:
        glow, at = light.config or light, draft.at(light.x, light.y)
        if light.hidden or not (glow.bright or glow.dim):
            counts["off"] += 1
            continue
        if not (reach := reach_m(draft, glow)):
            continue
        through = not light.walls or light.t != "l"
        if not draft.inside(at):
            far, at = at, _onto_the_map(draft, at)
            reach -= math.dist(far, at) * float(survey.metres_per_square or 1)
            if reach <= 0 or (not through and shades.walls and walls_between(shades, far, at)):
                counts["off"] += 1
                continue
            counts["brought"] += 1
        survey.lamps.append(Lamp(snapped(*at), radius_m(reach)))
        counts.update(through=through, vision=light.vision or light.t == "u")


def _ambient(scene: FoundryScene, *, lamps: bool) -> tuple[Light, str]:
    """With a warning, if it is not simply as in Foundry."""
    new, night = scene.environment.globallight, scene.darkness_now >= _NIGHT  # since version 12
    enabled = scene.globallight if new.enabled is None else new.enabled
    most = new.darkness.max if scene.globallightthreshold is None else scene.globallightthreshold
    lit = enabled and new.darkness.min <= scene.darkness_now <= most
    if lit or not scene.tokenvision:
        return Light.DIM if night and not (lit and new.bright) else Light.BRIGHT, ""
    if night:
        return Light.DARK, "" if lamps else _NO_LAMP_AT_NIGHT
    if not lamps:
        return Light.BRIGHT, _NO_LAMP_BY_DAY
    return (Light.BRIGHT, _UNSAID) if enabled is None else (Light.DARK, "")


def set_ambient(draft: Draft, scene: FoundryScene) -> None:
    """Without global light, Foundry shows only what lamps light, even at noon."""
    survey = draft.survey
    held = any("lamp_m" in keys and "hidden" not in keys for keys in survey.figures.values())
    survey.light, warning = _ambient(scene, lamps=bool(survey.lamps) or held)
    kind: RemarkKind = "warning" if warning else "guessed"
    survey.remarks.append(OnTheLight(kind, _(warning or _AS_IN_FOUNDRY[survey.light])))
