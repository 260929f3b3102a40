"""The client of a board's serial protocol."""
