"""English: its grammar, its dates and its words."""
