"""Tracked changes and margin comments in a copy of a Word file."""
