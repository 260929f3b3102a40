"""Lanes, couplings and schemes against cycles, area and clock."""
