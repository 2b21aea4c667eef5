"""One frame of physics."""
