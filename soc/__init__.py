"""Configurations, couplings and the system on chip."""
