"""The door for browsers: a JSON API, and static pages that use nothing else."""
