"""Running a Godot game, on a copy, to record what its player and its levels do."""
