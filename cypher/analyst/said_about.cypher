// All that had been said of a name
// Each message that has the name or an alias as a whole word, or that states a fact of it, and each fact stated
// directly, in the order said. Archived ones are included.
//   $namespace
//   $name: any name, or an entity's alias
//   $by = null: a date or a time; a date includes that day, and null is now
CYPHER 25
LET now = datetime()
LET asked = replace(trim(toString(coalesce($by, now))), ' ', 'T')
LET moment = datetime({timezone: 'Z', datetime: datetime(asked + CASE
  WHEN asked =~ '.*T.*[Z+-].*' THEN '' WHEN asked CONTAINS 'T' THEN 'Z' ELSE 'T00:00Z' END)})
LET by = CASE WHEN asked CONTAINS 'T' THEN moment ELSE moment + duration('PT23H59M59.999999999S') END
MATCH (n:Namespace {namespace: $namespace})
// The entities of that name. Two, if a person and a place share it.
CALL (n) {
  // The name asked for, and each alias with the key that it stands for.
  UNWIND [{name: $name}] + COLLECT {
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
// A regular expression for its names in lower case, with any accents. Some scripts put no space between words.
CALL (entities) {
  LET inword = '[\\p{L}\\p{N}\\p{M}&&[^\\x{e00}-\\x{eff}\\x{1000}-\\x{11ff}\\x{1780}-\\x{17ff}\\x{2e80}-\\x{3ffff}]]',
      accent = '\\p{InCombiningDiacriticalMarks}'
  UNWIND reduce(names = [$name], e IN entities | names + e.name + coalesce(e.aliases, [])) AS name
  LET plain = left(normalize(replace(toLower(trim(name)), 'ß', 'ss'), NFKD), 1000)
  // split() would cut an emoji in two.
  LET letters = [letter IN [i IN range(0, size(plain) - 1) | substring(plain, i, 1)] WHERE NOT letter =~ accent]
  FILTER trim(name) <> '' AND size(letters) > 0
  // Java matches by recursion, so only the start of a very long name is sought.
  LET body = reduce(text = '', letter IN letters[..200] | text + CASE
    WHEN letter =~ '(?U)[\\s_]' AND text <> '' THEN CASE WHEN text ENDS WITH '[\\s_]++' THEN '' ELSE '[\\s_]++' END
    WHEN letter IN ["'", '’'] THEN "['’]"
    WHEN letter IN ['σ', 'ς'] THEN '[σς]' + accent + '*+'
    ELSE '\\Q' + letter + '\\E' + accent + '*+' END)
  WITH collect(DISTINCT CASE WHEN letters[0] =~ inword THEN '(?<!' + inword + ')' ELSE '' END + body
    + CASE WHEN size(letters) <= 200 AND last(letters) =~ inword THEN '(?!' + inword + ')' ELSE '' END) AS names
  RETURN '(?sU).*(?:' + reduce(text = '(?!)', name IN names | text + '|' + name) + ').*' AS pattern
}
CALL (n, entities, pattern) {
  MATCH (said:Episode {space: n.space})
  WHERE said.id IS NOT NULL AND normalize(replace(toLower(said.text), 'ß', 'ss'), NFKD) =~ pattern
  RETURN said
  UNION
  UNWIND entities AS e
  MATCH (said:Episode)-[:MENTIONS]->(e)
  RETURN said
  UNION
  UNWIND entities AS e
  MATCH (said:Claim {space: n.space})
  WHERE (said.subject_id = e.id OR said.object_id = e.id) AND said.episode IS NULL AND said.part_of IS NULL
  RETURN said
}
LET said_at = coalesce(said.at, said.said_at)
FILTER NOT said:Insight AND said_at <= by
// A message shows its own status, and a direct statement that of its fact.
OPTIONAL MATCH ()-[f:FACT {space: n.space, id: said.fact}]->()
LET m = coalesce(f, said)
RETURN coalesce(said.text, said.kind + ': ' + said.subject + coalesce(' ' + said.said_predicate, ' =')
                           + coalesce(' ' + said.object, '')) AS text,
       said.speaker AS speaker, said_at, said.recorded_at AS recorded_at, said.id AS id,
       f.scope AS scope, f.valid_from AS valid_from, nullIf(f.valid_to, datetime('9999-12-31T00:00Z')) AS valid_to,
       CASE WHEN m.retracted THEN 'retracted' WHEN m.valid_to <= now THEN 'ended' WHEN m.position > now THEN 'future'
            WHEN m.withdrawn_at IS NOT NULL THEN 'withdrawn' WHEN m.archived THEN 'archived' ELSE 'current' END AS status
ORDER BY said_at, said.seq
