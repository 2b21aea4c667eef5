"""Measuring a game: fitting a tuning to recorded play, and recording that play in Godot."""
