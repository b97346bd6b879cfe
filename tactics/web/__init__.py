"""The table: a screen for the players and a seat on every phone, served to browsers."""
