"""Passage retrieval."""
