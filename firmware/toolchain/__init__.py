"""Compiling and linking firmware, and the headers that a build generates."""
