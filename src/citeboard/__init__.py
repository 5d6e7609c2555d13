"""Cited answers from your documents."""
