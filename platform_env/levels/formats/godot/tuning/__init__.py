"""The tuning of a Godot game, guessed from its settings and its player's script."""
