"""Other projects' software on the same core, as baselines."""
