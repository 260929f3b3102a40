"""Measurements that users ask for: `bench`, `compare` and `leak`."""
