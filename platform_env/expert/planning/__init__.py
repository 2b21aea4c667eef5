"""Finding a plan: legs from ledge to ledge, rehearsed and refined, in a best-first search."""
