"""Bundled data: tunings, levels and training settings."""
