"""The formats of rows and columns."""
