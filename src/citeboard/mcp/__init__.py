"""The door for agents. Tools parse their arguments, call `board.blackboards` and fit the reply to its ceiling."""
