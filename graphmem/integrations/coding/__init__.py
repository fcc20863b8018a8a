"""What the hooks of a coding agent need. They run on every turn, so nothing here imports much."""
