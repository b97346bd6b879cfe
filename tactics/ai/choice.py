"""An order with its reason."""

from tactics.engine.skirmish.check import check
from tactics.engine.skirmish.commands import Order
from tactics.engine.skirmish.report import Why
from tactics.engine.skirmish.view import View


def because(key: str, **facts: str | int) -> Why:
    return Why(key, facts)


def legal(view: View, order: Order) -> bool:
    return check(view, order).refusal is None
