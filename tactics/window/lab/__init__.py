"""The map lab: heat maps, findings and batches of games for the scene being edited."""
