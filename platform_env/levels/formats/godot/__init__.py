"""Scenes of the Godot 4 engine, read without the engine and without running a script."""
