"""Errors, files, outside tools and the build cache, for every other part."""
