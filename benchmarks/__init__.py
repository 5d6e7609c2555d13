"""Speed, memory and quality, each beside a baseline."""
