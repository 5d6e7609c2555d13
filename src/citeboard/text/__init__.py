"""Quantities, names and quote location. No I/O."""
