"""How the weights in `tactics/ai/instinct.json` are made. `python -m training` runs it."""
