"""The one owner of a fight: its truth, turns, history and dice, and what each seat is told."""
