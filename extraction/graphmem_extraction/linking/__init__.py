"""The third stage: what a message does to the facts that are already stored."""
