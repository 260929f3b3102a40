"""Debugging simulated firmware with GDB."""
