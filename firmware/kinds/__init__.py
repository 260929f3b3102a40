"""The kinds of scheme, one folder each. docs/extending.md says how to add one."""
