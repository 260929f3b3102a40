"""The engine's units, in Migen."""
