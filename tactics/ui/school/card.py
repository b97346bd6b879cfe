"""The dialog that shows the rule behind a modifier."""

import pygame

from tactics.i18n import N_, _
from tactics.model.scene import Scene
from tactics.picture import evidence, palette
from tactics.picture.shapes import Colour, Shape
from tactics.picture.view import Composer, Picture
from tactics.rules import game_of
from tactics.rules.verdict import Modifier, Standing, Verdict
from tactics.school.cards import Card, card_for
from tactics.ui.board.viewport import Viewport
from tactics.ui.toolkit.actions import Action
from tactics.ui.toolkit.canvas import Column
from tactics.ui.toolkit.dialogs import Dialog
from tactics.ui.toolkit.shell import Shell
from tactics.ui.toolkit.widgets import Widgets
from tactics.words import reasons

_STANDINGS: dict[Standing, tuple[str, Colour]] = {
    Standing.TEXT: (N_("The game's text"), palette.FREE),
    Standing.RULING: (N_("Our ruling, where the text is unclear"), palette.ACCENT),
    Standing.HOUSE: (N_("House value, not official"), palette.COOL),
}
_WIDTH, _TEXT, _GAP, _DIAGRAM = 980, 430, 24, 290


def _diagram(card: Card) -> Picture:
    first, *others = (example.attack for example in card.examples)
    lines = [attack for attack in others if isinstance(attack, Verdict)]
    under: list[Shape] = [*evidence.bands(card.scene, first.shooter)]
    under += [shape for line in lines for shape in evidence.under_tokens(line)]
    picture = Composer().compose(card.scene, first.shooter, first, shading=(), beneath=under)
    return picture.plus(shape for line in lines for shape in evidence.over_tokens(line))


def _sum(scene: Scene, modifier: Modifier) -> str:
    return f"{game_of(scene).written(modifier.value)} ({reasons.why(scene, modifier)})"


class CardDialog(Dialog):
    def __init__(self, shell: Shell, scene: Scene, modifier: Modifier, card: Card) -> None:
        super().__init__(shell, f"{reasons.term(scene, modifier.key)} · {_(game_of(scene).name)}")
        self.card, self._here = card, _sum(scene, modifier)
        self._view, self._picture = Viewport(), _diagram(card)

    def actions(self) -> list[Action]:
        return [Action("ok", _("Close"), self.close, "return escape")]

    def draw(self, ui: Widgets) -> None:
        card = self.card
        needed = sum(38 + 20 * len(ui.wrap(text, _TEXT, 15)) for _standing, text in card.paragraphs)
        body = self.box(ui, _WIDTH, max(needed + 32, _DIAGRAM + 30 + 20 * len(card.examples)))
        with ui.scrolling("card", body.move_to(width=_TEXT)) as column:
            here = _("In this attack: {modifier}").format(modifier=self._here)
            ui.text(here, column.take(22, 10).midleft, 15, bold=True, width=_TEXT)
            for standing, text in card.paragraphs:
                label, colour = _STANDINGS[standing]
                tag = column.take(20, 6).move_to(width=ui.width_of(_(label), 12, True) + 20)
                ui.plate(tag, palette.faded(colour, 45), 10)
                ui.text(_(label), tag.center, 12, colour, bold=True, anchor="center")
                ui.paragraph(text, column, 15, gap=12)
        beside = Column(pygame.Rect(body.x + _TEXT + _GAP, body.y, body.width - _TEXT - _GAP, 0))
        ui.heading(_("Example"), beside)
        self._view.place(ui, beside.take(_DIAGRAM, 8), card.scene.board)
        self._view.draw(ui, self._picture)
        for example in card.examples:
            text = (
                _("S fires at {target}: {modifier}") if example.mark else _("The burst: {modifier}")
            )
            text = text.format(target=example.mark, modifier=_sum(card.scene, example.modifier))
            ui.text(text, beside.take(20).midleft, 13, palette.MUTED, width=beside.width)
        self.footer(ui, body)


def explain(shell: Shell, scene: Scene, modifier: Modifier) -> None:
    if card := card_for(scene, modifier.key):
        shell.ask(CardDialog(shell, scene, modifier, card))
    else:
        shell.toast(_("This game has no card for that rule."))
