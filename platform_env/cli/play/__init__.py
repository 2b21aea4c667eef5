"""Playing with the keyboard."""
