// A slot's timeline
// Each value that a subject's predicate has had, oldest first. A symmetric fact has two slots, and reads both ways.
//   $namespace
//   $subject: an entity's name or alias
//   $predicate: as it is stored, such as lives_in
CYPHER 25
LET now = datetime()
MATCH (n:Namespace {namespace: $namespace})
// The entities of that name. Two, if a person and a place share it.
CALL (n) {
  // The name asked for, and each alias with the key that it stands for.
  UNWIND [{name: $subject}] + COLLECT {
    MATCH (alias:Alias {space: n.space})
    MATCH (e:Entity {space: n.space, id: alias.subject_id})
    UNWIND e.aliases AS name
    RETURN DISTINCT {name: name, key: e.key}
  } AS spelling
  // Fold case, accents, spacing, joining underscores and a leading article, as in graphmem/core/identity.py.
  LET plain = reduce(text = '', letter IN split(normalize(replace(toLower(spelling.name), 'ß', 'ss'), NFKD), '') |
    text + CASE WHEN letter = 'ς' THEN 'σ' WHEN letter = '\u0345' THEN 'ι' WHEN letter = '’' THEN "'"
                WHEN letter =~ '\\p{InCombiningDiacriticalMarks}' THEN '' WHEN letter =~ '(?U)\\s' THEN ' ' ELSE letter END)
  LET parts = split(plain, '_')
  LET spaced = reduce(text = parts[0], part IN tail(parts) |
    text + CASE WHEN right(text, 1) + left(part, 1) =~ '[\\p{L}\\p{N}]{2}' THEN ' ' ELSE '_' END + part)
  LET words = [word IN split(spaced, ' ') WHERE word <> '']
  LET kept = CASE WHEN size(words) > 1 AND words[0] IN ['the', 'a', 'an'] THEN tail(words) ELSE words END
  LET folded = reduce(text = kept[0], word IN tail(kept) | text + ' ' + word)
  WITH collect({folded: folded, key: spelling.key}) AS names
  LET wanted = head([each IN names WHERE each.key IS NULL | each.folded])
  LET key = coalesce(head([each IN names WHERE each.key IS NOT NULL AND each.folded = wanted | each.key]), wanted)
  // A stored key is cut after 500 characters.
  MATCH (e:Entity) USING INDEX e:Entity(space, key)
  WHERE e.space = n.space AND e.key STARTS WITH left(key, 500) AND (e.key = key OR size(key) > 500)
  RETURN collect(e) AS entities
}
UNWIND entities AS e
MATCH (e)-[f:FACT {predicate: replace(replace(toLower(trim($predicate)), ' ', '_'), '-', '_')}]-(o)
WHERE startNode(f) = e OR size(f.slots) = 2
RETURN o.name AS object, f.scope AS scope, f.valid_from AS valid_from,
       nullIf(f.valid_to, datetime('9999-12-31T00:00Z')) AS valid_to,
       f.retracted AS retracted, f.archived AS archived, f.id AS id,
       CASE WHEN f.retracted THEN 'retracted' WHEN f.valid_to <= now THEN 'ended' WHEN f.position > now THEN 'future'
            WHEN f.archived THEN 'archived' ELSE 'current' END AS status
ORDER BY f.valid_from IS NOT NULL, f.position, f.valid_to, id
