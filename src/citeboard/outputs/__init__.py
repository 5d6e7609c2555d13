"""What the board holds, made into results."""
