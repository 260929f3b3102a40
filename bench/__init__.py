"""Experiments and their tables."""
