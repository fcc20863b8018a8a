"""The log of claims in the store, and the one place where facts are computed from it and written."""
