// Create $episodes in $space, without their vectors.
CYPHER 25
UNWIND $episodes AS row
CREATE (e:Episode:Passage {space: $space, namespace: $namespace})
SET e += row
FOREACH (_ IN CASE WHEN row.sources IS NULL THEN [] ELSE [1] END | SET e:Insight)
