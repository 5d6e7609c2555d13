"""The shared data types."""
