"""The screens of a skirmish and of its replay."""
