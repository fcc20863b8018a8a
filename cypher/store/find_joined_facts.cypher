// For each of the $ids that a fact had before it was joined to another, the id that it has now.
CYPHER 25
MATCH ()-[f:FACT {space: $space, joined: true}]->() USING INDEX SEEK f:FACT(space, joined)
UNWIND [id IN f.former_ids WHERE id IN $ids] AS former
RETURN former, f.id AS id
