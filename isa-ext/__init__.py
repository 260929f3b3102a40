"""The instruction set: its table, what is generated from that, and its executable model."""
