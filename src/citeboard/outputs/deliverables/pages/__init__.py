"""The formats that are read from top to bottom."""
