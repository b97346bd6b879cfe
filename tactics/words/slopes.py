"""What heights do to a line of fire, in sentences."""

from fractions import Fraction

from tactics.model.board import FLOOR_LOOKS, Board, Spot
from tactics.model.geometry import Body, Square, adjacent, square_at
from tactics.model.scene import Scene
from tactics.sight.line import Line, Shelter
from tactics.sight.profile import Stuff, Upright, profile
from tactics.sight.taken import Useless
from tactics.sight.trace import Crossing, trace
from tactics.system.i18n import N_, _, ngettext, number
from tactics.words import lengths, names

_NO_SHELTER = {
    Useless.LOWER: N_("The {thing} gives no shelter: it stands lower than the target."),
    Useless.OVERLOOKED: N_("The {thing} gives no shelter: the shooter looks down over it."),
    Useless.APART: N_("The {thing} gives no shelter: it stands too far above the target."),
}


def piece(scene: Scene, spot: Spot) -> str:
    return names.piece_name(scene.board.terrain_at(spot), spot, scene.board.look_at(spot))


def _edge(board: Board, square: Square) -> str:
    """A map does not say what its heights are, so they are named by their shape and their floor."""
    (x, y), metres = square, board.ground_at(square)
    around = [board.ground_at(at) for at in Body((x - 1, y - 1), 3).squares if board.holds(at)]
    lowest, highest = min(around), max(around)
    if metres - lowest <= board.metres_per_square:
        sunken = lowest < 0 == metres == highest
        return _("edge of the hollow") if sunken else _("rise in the ground")
    if metres <= 0:  # round a pit, a riverbed or a dock alike
        return _("edge of the drop")
    natural = FLOOR_LOOKS[board.looks[y, x]] in ("grass", "dirt")
    return _("cliff's edge") if natural else _("roof's edge")


def thing(scene: Scene, met: Crossing) -> str:
    spot = met.spots[0]
    return (
        _edge(scene.board, spot) if met.ground and isinstance(spot, tuple) else piece(scene, spot)
    )


def hidden_percent(share: Fraction) -> str:
    """Whole, unless that would round it to nothing, or to a share at which the verdict changes."""
    whole = round(share * 100)
    return names.percent(share) if whole in (0, 50, 75) else f"{whole}{number('%')}"


def hiding(scene: Scene, line: Line) -> list[str]:
    if not (line.slope and line.slope.hidden_by):
        return []
    text = _("The {thing} hides {share} of the target.")
    share = hidden_percent(line.slope.hidden_share)
    return [names.capital(text.format(thing=thing(scene, line.slope.hidden_by), share=share))]


def dead_ground(scene: Scene, stop: Crossing) -> str:
    text = _("Dead ground: the {thing} stops the line at {place}.")
    return text.format(thing=thing(scene, stop), place=names.place(stop.at))


def no_shelter(scene: Scene, shelter: Shelter) -> str:
    assert shelter.useless
    return names.capital(_(_NO_SHELTER[shelter.useless]).format(thing=piece(scene, shelter.spot)))


def over_heads(who: list[str]) -> str:
    text = ngettext(
        "The shot passes over the head of {who}.",
        "The shot passes over the heads of {who}.",
        len(who),
    )
    return text.format(who=names.listed(who))


def cleared(scene: Scene, line: Line) -> list[Upright]:
    """The full cover that a line passes over, but for that which hides the target."""
    if not (line.slope and trace(scene.board.full_cover, line.start, line.end).crossings):
        return []
    met = (*line.trace.crossings, *filter(None, [line.slope.hidden_by]))
    named = {spot for crossing in met for spot in crossing.spots}
    return [
        upright
        for upright in profile(scene, line).uprights
        if upright.stuff is Stuff.FULL_COVER and upright.spot not in named and upright.leave < 1
    ]


def over_cover(scene: Scene, upright: Upright) -> str:
    return _("The line passes over the {thing}.").format(thing=piece(scene, upright.spot))


def of_no_account(scene: Scene, line: Line) -> list[str]:
    """What would count on a flat map, and why it does not here."""
    slope = line.slope
    if not slope or line.trace.blocked:
        return []
    parts = [over_cover(scene, upright) for upright in cleared(scene, line)[:1]]
    if slope.figures_below:
        parts.append(over_heads([figure.label for figure in slope.figures_below]))
    if slope.no_shelters and not line.shelters:
        parts.append(no_shelter(scene, slope.no_shelters[-1]))
    steep = abs(slope.rise_m) > scene.board.metres_per_square
    if steep and adjacent(line.origin, square_at(line.end)):
        text = _("With {height} between them in height, the two are not adjacent.")
        parts.append(text.format(height=lengths.height(scene, abs(slope.rise_m), signed=False)))
    return parts
