"""A control unit picks, round by round, which roles work on a shared board."""
