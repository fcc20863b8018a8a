"""The last step of a search: a few explicit rules, each of which moves a score under its own name."""
