"""What the single, classic, patchboard and workspace runtimes have in common."""
