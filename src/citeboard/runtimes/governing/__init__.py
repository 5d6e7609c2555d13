"""Governance of live runs: labels each reply, and pulls the levers on the workers that gave them."""
