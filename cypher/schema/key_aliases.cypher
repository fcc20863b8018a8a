// Give each of the alias $claims its `keys`.
CYPHER 25
UNWIND $claims AS row
MATCH (c:Claim {space: row.space, id: row.id})
SET c += row.keys
