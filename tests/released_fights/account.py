"""A fight told order by order. The releases run this too, so it asks only what all views have."""


def _figure(figure):
    facts = [f"{figure.mark}@{figure.at[0]},{figure.at[1]}", f"w{figure.wounds}"]
    facts += [f"{each.name}{each.rounds}" for each in getattr(figure, "conditions", ())]
    return ":".join(facts)


def _listed(figures):
    return " ".join(sorted(map(_figure, figures)))


def _moment(view):
    truth = view(None)
    scene, board, turn = truth.scene, truth.scene.board, truth.turn
    found = {
        "turn": f"{truth.round} {turn.mark}/{turn.halves}" if turn else f"{truth.round}",
        "order of play": " ".join(f"{mark}{total}" for mark, total in truth.initiative),
        "result": truth.result and f"{truth.result.winner} {truth.result.why}",
        "burning": [f"{each.at} {each.rounds}" for each in getattr(scene, "burning", ())],
        "ground": f"{board.terrain.sum()} {len(board.walls)} {sum(scene.wounds.values())}",
    }
    # Ammunition is only the truth's: the first release also told it to enemies.
    found |= {f"figure {f.mark}": f"{_figure(f)}:a{f.ammo}" for f in scene.figures}
    for side in scene.sides if truth.fog else ():
        known = view(side)
        found[f"{side} sees"] = _listed(f for f in known.scene.figures if f.side != side)
        found[f"{side} saw"] = _listed(ghost.figure for ghost in known.ghosts)
    return found


def account(view, orders):
    """What each order changed. `view(position, side)` is the view after so many orders."""
    changes, last = [], {}
    for position in range(orders + 1):
        now = _moment(lambda side, position=position: view(position, side))
        changes.append({key: now.get(key) for key in last | now if now.get(key) != last.get(key)})
        last = now
    return changes
