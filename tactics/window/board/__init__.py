"""What every screen with a board shares."""
