"""Soft labels, metrics and levers. No I/O: live runs and the laboratory feed the same code."""
