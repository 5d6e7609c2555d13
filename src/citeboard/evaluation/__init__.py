"""Whole tasks in the format of the Legal Agent Benchmark (LAB), and their scoring."""
