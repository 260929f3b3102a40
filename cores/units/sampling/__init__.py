"""Samplers, and the sorter and placer that make sparse polynomials."""
