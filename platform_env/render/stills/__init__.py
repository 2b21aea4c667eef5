"""Still pictures of a whole level."""
