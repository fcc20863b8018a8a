"""What keeps a store healthy: the tick, consolidation, reinforcement, checks and re-embedding."""
