"""What both the window and `serve` need to keep a fight going: threads, autosaves and signals."""
