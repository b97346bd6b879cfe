"""An attack as JSON: what `odds --json` prints is also what a seat's preview holds."""

from typing import Any

import numpy as np

from tactics.games.odds import NO_CHANCE, Odds, odds
from tactics.games.reasons import Reason
from tactics.games.verdict import Attack, BurstVerdict, ThrowVerdict, Verdict
from tactics.model.figure import Figure
from tactics.model.geometry import square_at
from tactics.words import reasons


def permission(refusal: Reason | None) -> dict[str, Any]:
    return {
        "allowed": refusal is None,
        "reason": refusal and refusal.key,
        "message": refusal and reasons.sentence(refusal),
    }


def terms_of(attack: Attack) -> dict[str, Any]:
    modifiers = {modifier.key: modifier.value for modifier in attack.modifiers}
    data = {**permission(attack.refusal), "modifiers": modifiers, "total": attack.total}
    data |= {"weapon": attack.weapon.name, "from_square": list(attack.origin)}
    if isinstance(attack, Verdict):
        data["to_square"] = list(square_at(attack.line.end))
    return data


def _chances(chances: Odds | None) -> dict[str, float | None]:
    """None where a closed sheet keeps them back."""
    return {
        "hit_chance": float(chances.hit) if chances else None,
        "down_chance": float(chances.down) if chances else None,
    }


def odds_data(attack: Attack | None) -> dict[str, Any]:
    """None: there is nothing to attack."""
    data = terms_of(attack) if attack else {"modifiers": {}, "total": 0}
    if isinstance(attack, BurstVerdict | ThrowVerdict):
        data["targets"] = {
            each.target.mark: _chances(None if each.closed else odds(attack, each))
            for each in attack.defenders
            if isinstance(each.target, Figure)
        }
        data["squares"] = np.argwhere(attack.squares)[:, ::-1].tolist()
        return data
    chances = odds(attack) if attack else NO_CHANCE
    data |= _chances(chances)
    data["damage"] = {str(n): float(chance) for n, chance in sorted(chances.damage.items())}
    if attack and attack.closed:
        data |= _chances(None) | {"damage": None}
    if isinstance(attack, Verdict) and attack.glimpse:
        data["visible"] = float(attack.glimpse.share)
    return data
