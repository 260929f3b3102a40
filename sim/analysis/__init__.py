"""What a finished run shows: its profile, its instructions and why it ended."""
