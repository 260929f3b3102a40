"""The commands. Each module's `register` adds one of them, or a few that belong together."""
