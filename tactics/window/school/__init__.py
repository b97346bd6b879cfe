"""The screens that teach the rules."""
