// Drop the index $name. What it indexes stays.
CYPHER 25
DROP INDEX $name IF EXISTS
