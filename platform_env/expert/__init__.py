"""Timing windows, and plans for the expert."""
