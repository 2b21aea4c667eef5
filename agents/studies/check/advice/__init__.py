"""The smallest edits to a level that bring its success rate up to a target."""
