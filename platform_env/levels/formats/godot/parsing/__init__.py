"""The text files of a Godot project: resources, scenes and scripts."""
