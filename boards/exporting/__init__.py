"""The engine and its C library, as files for somebody else's SoC."""
