"""The ways in which a CPU reaches the engine."""
