"""Inversion of polynomials."""
