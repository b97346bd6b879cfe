"""What the presenter gives a seat, written as JSON. Nothing here knows a tool or an order."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, cached_property

from tactics.engine.skirmish import commands
from tactics.engine.skirmish.choices import spent
from tactics.engine.skirmish.view import View
from tactics.formats import orders
from tactics.model.figure import Figure
from tactics.picture import advice, evidence, palette
from tactics.picture import fights as shapes
from tactics.picture.comparison import Comparison
from tactics.picture.raster import images
from tactics.picture.shapes import Layer, Shroud
from tactics.picture.tokens import token
from tactics.present import legends
from tactics.present.data import Button, Intent, Preview, Row
from tactics.present.presenter import Presenter, ToolKind
from tactics.present.questions import COMPARING, QUESTIONS
from tactics.present.televising import Televised
from tactics.system.i18n import _
from tactics.web import wire
from tactics.web.messages import AimAt
from tactics.web.outlook import Dispatch, card, legend
from tactics.web.wire import Data, Gallery, Parcel, css

_BOARD = 480, 300  # pixels, of each game's board in a comparison


def _button(button: Button, gallery: Gallery) -> Data:
    assert button.order
    data: Data = {"label": button.label, "image": gallery.icon(button.icon), "key": button.key[:1]}
    data |= {"order": orders.written(button.order), "refusal": button.refusal or None}
    if button.then:
        data["then"] = {"from": button.then[0], "at": button.then[1]}
    return data | {"ends": button.ends}


def _manner(intent: Intent) -> Data:
    return {key: getattr(intent, key) for key in ("start", "named", "other", "option", "stretch")}


def _chosen(intent: Intent) -> Data:
    return _manner(intent) | ({"fixed": True} if intent.held and intent.tool in QUESTIONS else {})


def _shaded(view: View, shading: Layer) -> Layer:
    """As in the window, no mark lies on unexplored ground."""
    return shading and (*shading, *(s for s in shapes.fog(view) if isinstance(s, Shroud)))


def _compared(comparison: Comparison, gallery: Gallery) -> list[Data]:
    """Without the map's picture, of which a page gets only the pieces that it may."""
    bare, cards = comparison.without_picture(), []
    for each, picture in zip(bare.opinions, bare.pictures(), strict=True):
        image = gallery.keep(images.board(picture, bare.camera(_BOARD, 1.4), _BOARD))
        words = {key: getattr(each, key) for key in ("game", "headline", "chance", "reason")}
        cards.append(words | {"effect": each.effect, "colour": css(each.colour), "image": image})
    return cards


def _drawn(preview: Preview, intent: Intent, shading: Layer, parcel: Parcel) -> Data:
    # It lies over the board, so it waits until both ends are fixed.
    comparison = preview.comparison if intent.option == COMPARING and intent.held else None
    under, over = evidence.of_attack(preview.attack)
    return {
        "title": preview.title,
        "lines": preview.lines,
        "colour": css(preview.colour),
        "side_view": wire.from_the_side(preview.side_view, parcel.gallery),
        "compared": _compared(comparison, parcel.gallery) if comparison else None,
        "under": parcel.put(*map(wire.part, shading), wire.joined((*preview.under, *under))),
        "over": parcel.put(wire.joined((*over, *preview.over))),
    }


def answer(view: View, question: Televised) -> Dispatch | None:
    """What a screen shows of the game master's question."""
    preview, intent = question.answer(view), question.intent
    if preview is None:
        return None
    field = evidence.field(view.scene, preview.field_of) if preview.field_of else preview.shading
    shown = _drawn(preview, intent, _shaded(view, field), parcel := Parcel())
    places = [point for point in (intent.start, intent.point) if point]
    key = legends.of_field(view, field) if preview.field_of else []
    shown["legend"] = legend(key, parcel.gallery)
    return Dispatch({"answer": shown | {"focus": places[-1], "places": places}}, parcel)


class SeatPage:
    def __init__(self, presenter: Presenter) -> None:
        self.presenter, self._view = presenter, presenter.view
        self._field = cache(lambda figure: evidence.field(presenter.scene, figure))

    def _tools(self, kinds: Iterable[ToolKind], parcel: Parcel) -> list[Data]:
        seat, tools = self.presenter, []
        for kind in kinds:
            plain = [(kind.id, _(kind.label), kind.icon)]
            for name, label, icon in kind.variants(seat) if kind.variants else plain:
                idle = seat.preview(Intent(name))
                shown = {"id": name, "label": label, "image": parcel.gallery.icon(icon)}
                under = parcel.shapes(_shaded(self._view, self._beneath(name)))
                tools.append(shown | {"key": kind.key, "hint": idle.hint, "under": under})
        return tools

    def _beneath(self, tool: str) -> Layer:
        """What a page keeps on the board while the tool is in hand."""
        return () if self.presenter.deploying else self.presenter.preview(Intent(tool)).shading

    def _turn(self, figure: Figure, parcel: Parcel) -> Data:
        seat, gallery = self.presenter, parcel.gallery
        tools = self._tools((kind for kind in seat.tools.values() if not kind.question), parcel)
        idle = seat.preview(Intent(tools[0]["id"]))
        marks = (*(idle.shading if seat.deploying else ()), *idle.over)
        if seat.picking:
            marks += tuple(evidence.halo(figure, palette.WHITE))
        deeds = (each for deed in seat.deeds for each in deed.options or [deed] if each.enabled)
        buttons = {each: _button(each, gallery) for each in deeds}
        watch = next((buttons.pop(each) for each in [*buttons] if each.id == "keep_watch"), None)
        concede = seat.button("concede", _("Concede"), "flag", commands.Concede())
        return {
            "figure": card(seat.scene, figure, gallery, armed=True),
            "pickable": [each.mark for each in seat.own] if seat.picking else [],
            "halves": seat.budget and seat.budget[:2],
            "budget": seat.budget and seat.budget[2],
            "armed": seat.can_attack,
            "tools": tools,
            "buttons": list(buttons.values()),
            "end": seat.end and _button(seat.end, gallery),
            "idle": parcel.put(wire.joined(marks)),
            "spent": not seat.picking and spent(self._view),
            "watch": watch,
            "concede": _button(concede, gallery) if concede.enabled and not seat.picking else None,
        }

    @cached_property
    def state(self) -> Dispatch:
        seat, parcel = self.presenter, Parcel()
        data: Data = {
            "undo": seat.referee.can_undo(seat.role),
            "questions": self._tools((k for k in seat.tools.values() if k.question), parcel),
        }
        if since := seat.since:
            lines = [{"text": note.text, "tone": note.tone} for note in since.lines]
            data["since"] = {"id": since.id, "title": since.title, "lines": lines}
        if seat.figure:
            data["turn"] = self._turn(seat.figure, parcel)
            if not seat.picking:
                data["legend"] = legend(shapes.legend(self._view, moving=True), parcel.gallery)
            elif seat.deploying:
                data["legend"] = legend(advice.commanded_legend(), parcel.gallery)
        return Dispatch(data, parcel)

    def _row(self, row: Row, gallery: Gallery) -> Data:
        image = gallery.icon(row.icon, row.colour) if row.icon else None
        if row.figure:
            image = gallery.token(replace(token(self.presenter.scene, row.figure), facing=0))
        aside = " · ".join(filter(None, (row.aside, row.badge)))
        shown = {"kind": row.kind, "text": row.text, "value": row.value, "aside": aside}
        return shown | {"colour": css(row.colour), "image": image}

    def preview(self, aim: AimAt) -> Dispatch:
        """A tap does what a click does in the window, short of giving an order."""
        seat, intent, parcel = self.presenter, aim.intent, Parcel()
        click = (preview := seat.preview(intent)).click
        if aim.tap and isinstance(click, Intent):
            preview = seat.preview(intent := click)
        shading = self._field(preview.field_of) if preview.field_of else preview.shading
        key = legends.of_field(self._view, shading) if preview.field_of else []
        shading = () if shading is self._beneath(intent.tool) else _shaded(self._view, shading)
        data, gallery = _drawn(preview, intent, shading, parcel), parcel.gallery
        buttons = [button for button in preview.buttons if button.order]
        choices = [*preview.choices, *(row.choice for row in preview.rows if row.choice)]
        choices = [each for each in choices if ":" not in each.intent.tool]  # those are tools here
        about = preview.about if isinstance(preview.about, Figure) else None
        own = bool(about and about.side == self._view.side)
        again = {"t": "aim", "tool": aim.tool, "at": aim.at, "tap": False}
        refusals = {button.refusal for button in buttons}  # each is told once, with its button
        data |= {
            "lines": [line for line in preview.lines if line not in refusals],
            "hint": preview.hint if intent.tool in QUESTIONS else "",
            "rows": [self._row(r, gallery) for r in preview.rows if r.text and r.kind != "rule"],
            "card": about and card(seat.scene, about, gallery, armed=own, enemy=not own),
            "buttons": [_button(button, gallery) for button in buttons],
            "quick": isinstance(click, Button) and buttons[:1] == [click] and click.enabled,
            "holds": bool(intent.start and intent.held),
            "legend": legend(key, gallery),
            "manner": _manner(intent),
            "choices": [
                {"label": each.label, "on": each.on, "aim": again | _chosen(each.intent)}
                for each in choices
                if each.enabled and not each.refusal
            ],
        }
        return Dispatch(data, parcel)
