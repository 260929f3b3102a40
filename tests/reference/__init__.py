"""Models written from the specifications, which share no code with what they check."""
