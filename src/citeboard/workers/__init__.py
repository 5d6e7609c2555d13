"""Job types, prompts, prices and those who answer."""
