"""Conversions between bytes and coefficients."""
