"""The window. It holds no rule: it shows verdicts and sends commands."""
