"""The door for Temporal: workflows, their activities, and the worker that serves them."""
