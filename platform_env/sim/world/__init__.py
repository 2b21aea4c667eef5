"""Levels as tables, and the index that finds their boxes."""
