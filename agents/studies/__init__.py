"""How tunings play: `sweep`, `compare` and `tune`, and their reports."""
