"""The tables, the journal and the one write path."""
