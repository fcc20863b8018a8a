"""The claim log, and the facts that are computed from it."""
