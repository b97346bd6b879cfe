"""The game master's question for the television, where each screen asks it of what it knows."""

from dataclasses import dataclass, replace

from tactics.engine.skirmish.view import View
from tactics.model.geometry import Square, centre, square_at
from tactics.present.data import Intent, Preview
from tactics.present.questions import QUESTIONS, known_at


@dataclass(frozen=True)
class Televised:
    intent: Intent
    imagined: str | None = None  # the mark of who is imagined on an empty first square
    picked: tuple[tuple[Square, str], ...] = ()  # its ends that hold a figure, with the mark

    @classmethod
    def of(cls, view: View, intent: Intent, imagined: str | None) -> "Televised":
        """Without the pointer, which would show by its pauses where somebody stands."""
        ends = [square_at(point) for point in (intent.start, intent.held) if point]
        picked = tuple((end, there.mark) for end in ends if (there := known_at(view, end)))
        held = centre(square_at(intent.held)) if intent.held else None
        return cls(replace(intent, at=None, held=held), imagined, picked)

    def gives_away(self, view: View) -> bool:
        """Whether it points at a figure that is not known to stand there."""
        known = ((known_at(view, square), mark) for square, mark in self.picked)
        return any(there is None or there.mark != mark for there, mark in known)

    def answer(self, view: View) -> Preview | None:
        if self.gives_away(view):
            return None
        own = view.scene.by_mark.get(self.imagined or "")
        preview = QUESTIONS[self.intent.tool](view, self.intent, own)
        return preview if preview.title else None
