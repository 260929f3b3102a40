"""Streams of payload, bytes and coefficients between the port and the units."""
