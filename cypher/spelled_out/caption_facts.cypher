// Give the facts of $namespace, or of every namespace if it is null, the `validity` that StoredFact gives them.
CYPHER 25
MATCH (n:Namespace)
WHERE n.space IS NOT NULL AND ($namespace IS NULL OR n.namespace = $namespace)
MATCH ()-[f:FACT {space: n.space}]->()
WHERE f.id IS NOT NULL AND (f.valid_to < datetime('9999-12-31T00:00Z') OR f.valid_from > f.recorded_at)
CALL (f) {
  SET f.validity = CASE WHEN f.retracted THEN 'retracted'
                        WHEN f.valid_to < datetime('9999-12-31T00:00Z') THEN 'until ' + toString(date(f.valid_to))
                        WHEN f.valid_from > f.recorded_at THEN 'from ' + toString(date(f.valid_from)) END
} IN TRANSACTIONS OF 5000 ROWS ON ERROR RETRY FOR 60 SECONDS THEN FAIL
