// Record the `fact` that each of $claims now belongs to.
CYPHER 25
UNWIND $claims AS row
MATCH (c:Claim {space: $space, id: row.id}) USING INDEX SEEK c:Claim(space, id)
SET c.fact = row.fact
