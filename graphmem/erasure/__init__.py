"""Erasure: removing memories so that none of their words stay in the graph."""
