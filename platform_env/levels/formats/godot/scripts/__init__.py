"""Working out what a game's scripts do, with a model of the engine that can reach nothing real."""
