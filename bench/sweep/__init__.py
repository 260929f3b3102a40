"""Sweeps: cycles, area and clock over a grid of schemes, couplings and engine sizes."""
