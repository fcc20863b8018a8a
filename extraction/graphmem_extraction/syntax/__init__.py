"""Text to clauses: what the words are and how they hang together."""
