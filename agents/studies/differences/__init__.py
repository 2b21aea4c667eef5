"""What tells two tunings' results apart."""
