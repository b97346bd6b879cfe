"""Quick fight: the step between the start screen and a fresh skirmish."""
