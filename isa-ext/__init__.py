"""The instruction table and what is generated from it."""
