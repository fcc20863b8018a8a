// The stored format's version, which is 0 for a database that graphmem has not set up, and its added indexes.
OPTIONAL MATCH (g:GraphMem)
RETURN coalesce(max(g.format), 0) AS format, coalesce(max(g.indexes), []) AS indexes
