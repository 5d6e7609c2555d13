"""Studies: which way of working is worth its cost, on the same cases, with honest statistics."""
