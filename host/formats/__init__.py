"""Readers and writers of users' files: keys, vectors and numbers."""
