"""What a search that failed has shown: how far the player gets, and what stops it."""
