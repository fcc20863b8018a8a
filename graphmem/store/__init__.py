"""Neo4j: the connection, the stored format, and a namespace's reads and writes."""
