"""Spreadsheets as they are displayed."""
