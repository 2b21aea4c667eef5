"""A player's part of a cell: its rates, and where it died."""
