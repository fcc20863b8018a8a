"""What callers state: messages, facts, corrections, aliases and settings."""
