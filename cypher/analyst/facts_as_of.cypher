// Facts as of a date
// What was true then, by all that is known today. Archived facts count: fading does not make them false.
//   $namespace
//   $as_of: a date or a time
CYPHER 25
LET now = datetime()
LET asked = replace(trim(toString($as_of)), ' ', 'T')
LET moment = datetime({timezone: 'Z', datetime: datetime(asked + CASE
  WHEN asked =~ '.*T.*[Z+-].*' THEN '' WHEN asked CONTAINS 'T' THEN 'Z' ELSE 'T00:00Z' END)})
MATCH (n:Namespace {namespace: $namespace})
MATCH (s)-[f:FACT {space: n.space}]->(o)
WHERE f.id IS NOT NULL AND f.valid_from <= moment < f.valid_to
RETURN s.name AS subject, f.predicate AS predicate, o.name AS object, f.scope AS scope,
       f.valid_from AS valid_from, nullIf(f.valid_to, datetime('9999-12-31T00:00Z')) AS valid_to, f.id AS id,
       CASE WHEN f.retracted THEN 'retracted' WHEN f.valid_to <= now THEN 'ended' WHEN f.position > now THEN 'future'
            WHEN f.archived THEN 'archived' ELSE 'current' END AS status, f.archived AS archived, f.category AS category,
       head(COLLECT {
         MATCH (e:Episode {space: n.space, id: f.episode_ids[0]}) WHERE f.quote IS NOT NULL
         RETURN substring(e.text, f.quote[0], f.quote[1] - f.quote[0])
       }) AS words
ORDER BY subject, predicate = 'noted', predicate, object
