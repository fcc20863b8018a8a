// What has an underscore in $space, which format 3 may read as a space: entities, alias claims and claims' scopes.
CYPHER 25
RETURN COLLECT {
  MATCH (e:Entity) USING INDEX SEEK e:Entity(space, key)
  WHERE e.space = $space AND e.key IS NOT NULL AND (e.key CONTAINS '_' OR e.name CONTAINS '_')
  RETURN e {.id, .key, .name} ORDER BY e.key
} AS entities, COLLECT {
  MATCH (c:Alias) USING INDEX SEEK c:Alias(space, subject_key)
  WHERE c.space = $space AND c.subject_key IS NOT NULL AND c.subject + c.object CONTAINS '_'
  RETURN c {.space, .id, .subject, .object}
} AS aliases, COLLECT {
  MATCH (c:Claim) USING INDEX SEEK c:Claim(space, id)
  WHERE c.space = $space AND c.id IS NOT NULL AND c.scope CONTAINS '_'
  RETURN c {.id, .subject_id}
} AS scoped
