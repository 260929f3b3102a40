"""Inputs for tests: keys, signatures, forgeries and invented results."""
