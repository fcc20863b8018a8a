"""The second stage: how likely a statement is true, and how much it is worth keeping."""
