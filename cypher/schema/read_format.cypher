// The stored format's version, or null for a database that graphmem has not set up.
OPTIONAL MATCH (g:GraphMem)
RETURN max(g.format) AS format
