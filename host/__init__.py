"""The command line, and key and vector files."""
