// The vectors of the facts and episodes of $space with these $ids.
CYPHER 25
UNWIND $ids AS id
OPTIONAL MATCH ()-[f:FACT {space: $space, id: id}]->() USING INDEX SEEK f:FACT(space, id)
OPTIONAL MATCH (e:Episode {space: $space, id: id}) USING INDEX SEEK e:Episode(space, id)
WITH id, coalesce(f.embedding, e.embedding) AS embedding
WHERE embedding IS NOT NULL
RETURN id, vector(embedding, size(embedding), FLOAT32) AS embedding
