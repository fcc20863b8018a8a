"""Every Cypher statement of graphmem, as package data."""
