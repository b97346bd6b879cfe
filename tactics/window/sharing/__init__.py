"""Sharing the window's board with browsers: the host, its dialog, and what the pages get."""
