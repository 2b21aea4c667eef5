"""The tuning of a Godot game, from tracing its player's script under chosen buttons."""
