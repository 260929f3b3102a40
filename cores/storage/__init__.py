"""The engine's memories."""
