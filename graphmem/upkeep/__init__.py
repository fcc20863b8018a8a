"""Keeping a database sound: checking, repairing and re-embedding."""
