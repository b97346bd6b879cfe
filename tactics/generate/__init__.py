"""Generated fights: a map, a mission and two squads from a seed."""
