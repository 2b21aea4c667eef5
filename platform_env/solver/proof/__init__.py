"""A bound on the jump, which can prove that there is no route."""
