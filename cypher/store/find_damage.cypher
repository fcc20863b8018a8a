// What is structurally wrong in $space, as a `fault` and the `id` that it concerns. Facts that disagree with
// their claims are found by computing them again, not here.
CYPHER 25
CALL () {
  MATCH (e:Entity)-[f:FACT]-(other) USING INDEX SEEK e:Entity(space, id)
  WHERE e.space = $space AND e.id IS NOT NULL
    AND (NOT other:Entity OR coalesce(other.space, '') <> $space OR coalesce(f.space, '') <> $space
         OR any(name IN $fact_properties WHERE f[name] IS NULL))
  RETURN DISTINCT 'malformed edge' AS fault, elementId(f) AS id
  UNION ALL
  MATCH ()-[f:FACT]->() USING INDEX SEEK f:FACT(space, id)
  WHERE f.space = $space AND f.id IS NOT NULL AND coalesce(size(f.embedding), -1) <> $dimensions
  RETURN 'fact without a vector' AS fault, f.id AS id
  UNION ALL
  MATCH (e:Episode) USING INDEX SEEK e:Episode(space, id)
  WHERE e.space = $space AND e.id IS NOT NULL AND coalesce(size(e.embedding), -1) <> $dimensions
  RETURN 'episode without a vector' AS fault, e.id AS id
  UNION ALL
  MATCH (e:Episode) USING INDEX SEEK e:Episode(space, thread, seq)
  WHERE e.space = $space AND e.thread IS NOT NULL AND e.seq IS NOT NULL
  WITH e ORDER BY e.seq
  WITH e.thread AS thread, collect(e) AS turns
  UNWIND range(0, size(turns) - 1) AS index
  WITH turns[index] AS e, CASE index WHEN 0 THEN [] ELSE [turns[index - 1]] END AS expected
  WHERE [(before)-[:NEXT]->(e) | before] <> expected
  RETURN 'episode out of sequence' AS fault, e.id AS id
  UNION ALL
  MATCH (c:Claim) USING INDEX SEEK c:Claim(space, id)
  WHERE c.space = $space AND c.id IS NOT NULL
  WITH c, CASE
    WHEN c.episode IS NOT NULL AND NOT EXISTS { (:Episode {space: $space, id: c.episode}) }
      THEN 'claim of a missing episode'
    WHEN COUNT { (c)-[:ON]->(:Slot) } <> size(c.slots)
      OR (c.episode IS NOT NULL AND NOT EXISTS { (:Episode)-[:STATES]->(c) }) THEN 'claim without its edges'
  END AS fault
  WHERE fault IS NOT NULL
  RETURN fault, c.id AS id
  UNION ALL
  MATCH (s:Slot) USING INDEX SEEK s:Slot(space, id)
  WHERE s.space = $space AND s.id IS NOT NULL AND NOT EXISTS { (s)<-[:ON]-() }
  RETURN 'slot without claims' AS fault, s.id AS id
}
RETURN fault, id
