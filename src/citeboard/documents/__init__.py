"""From a file to text, structure, passages and windows."""
