"""What the window keeps for the user: drafts and preferences."""
