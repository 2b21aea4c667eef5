"""Search over the simulation: whether a level can be beaten, and by any one route."""
