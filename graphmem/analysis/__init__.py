"""For analysts: the query library, graphs and plots."""
