"""The second step of a search: candidates from the indexes, and from the graph around them."""
