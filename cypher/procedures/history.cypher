// Every value that $subject, by any of its names, has had for $predicate in $namespace, oldest first, archived
// and retracted ones included. A null $predicate is all of them; a synonym or an inverse is understood once a
// claim of the namespace has used it. Strength is as of $now (null is the server's time).
CYPHER 25
MATCH (n:Namespace {namespace: $namespace})
LET space = n.space, now = coalesce($now, datetime())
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
// The stored predicate, and whether the one asked for reads the other way.
LET spelled = reduce(text = null, word IN split(toLower($predicate), [' ', '-', '_']) |
                     CASE WHEN word = '' THEN text ELSE coalesce(text + '_', '') + word END)
CALL (n, space, entities, spelled) {
  WHEN spelled IS NULL OR any(e IN entities WHERE EXISTS { (e)-[:FACT {predicate: spelled}]-() }) THEN
    RETURN spelled AS stored, false AS inverted
  ELSE {
    MATCH (c:Claim) USING INDEX c:Claim(space, id)
    WHERE c.space = space AND c.id IS NOT NULL AND c.predicate IS NOT NULL
      AND replace(replace(toLower(trim(c.said_predicate)), ' ', '_'), '-', '_') = spelled
    RETURN c.predicate AS stored, spelled IN n.inverses AS inverted LIMIT 1
  }
}
UNWIND entities AS e
MATCH (e)-[fact:FACT]-()
WHERE (stored IS NULL OR fact.predicate = stored)
  AND (e = CASE WHEN inverted THEN endNode(fact) ELSE startNode(fact) END OR size(fact.slots) = 2)
// A symmetric fact has two slots, and is read from the side asked for.
WITH DISTINCT n, now, fact, size(fact.slots) = 2 AND NOT startNode(fact) IN entities AS flipped
// Strength as of now, by the curves of decay.cypher. x is the elapsed time in half-lives.
LET x = CASE WHEN fact.pinned OR now <= fact.strength_since THEN 0.0
             ELSE (now.epochMillis - fact.strength_since.epochMillis) / 86400000.0 / fact.half_life END,
    xs = n.curve_x, ys = n.curve_y
LET strength = fact.strength_base * CASE n.curve
  WHEN 'exponential' THEN 0.5 ^ x
  WHEN 'linear' THEN CASE WHEN x < 2 THEN 1 - x / 2 ELSE 0.0 END
  WHEN 'stretched' THEN 0.5 ^ (x ^ n.stretch)
  WHEN 'fsrs' THEN (1 + (2 ^ (1 / 0.1542) - 1) * x) ^ -0.1542
  ELSE coalesce(head([i IN range(1, size(xs) - 1) WHERE x < xs[i] |
                      ys[i - 1] + (ys[i] - ys[i - 1]) * (x - xs[i - 1]) / (xs[i] - xs[i - 1])]), last(ys)) END
RETURN (CASE WHEN flipped THEN endNode(fact) ELSE startNode(fact) END).name AS subject, fact.predicate AS predicate,
       (CASE WHEN flipped THEN startNode(fact) ELSE endNode(fact) END).name AS object, fact.valid_from AS valid_from,
       nullIf(fact.valid_to, datetime('9999-12-31T00:00Z')) AS valid_to, strength, fact, fact.scope AS scope,
       CASE WHEN fact.retracted THEN 'retracted' WHEN fact.valid_to <= now THEN 'ended' WHEN fact.position > now THEN 'future'
            WHEN fact.archived THEN 'archived' ELSE 'current' END AS status
ORDER BY fact.valid_from IS NOT NULL, fact.position, fact.valid_to, fact.id
