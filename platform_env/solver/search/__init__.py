"""Best-first search over the simulation, from coarse to exact."""
