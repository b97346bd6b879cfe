"""What the window keeps for the user: folders, autosaves and preferences."""
