"""A namespace as a whole: its facts and episodes page by page, its totals, and its graph for NetworkX."""
