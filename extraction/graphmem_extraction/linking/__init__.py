"""Holding what a message says against what is stored."""
