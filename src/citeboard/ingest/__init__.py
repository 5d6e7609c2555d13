"""Files onto the board."""
