"""The C firmware, its scheme catalogue and its build."""
