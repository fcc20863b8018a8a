// Facts as they were known
// What the agent believed then, worked out from the claims recorded by then, under today's schema. The dates are
// those known then; `status` and `id` are of the fact today. It follows graphmem/core/timeline.py, and a test
// holds the two equal.
//   $namespace
//   $known_at: a date or a time
//   $as_of = null: a date or a time that the belief was about; null is known_at
CYPHER 25
LET now = datetime(), open = datetime('9999-12-31T00:00Z')
LET asked = replace(trim(toString($known_at)), ' ', 'T')
LET known = datetime({timezone: 'Z', datetime: datetime(asked + CASE
  WHEN asked =~ '.*T.*[Z+-].*' THEN '' WHEN asked CONTAINS 'T' THEN 'Z' ELSE 'T00:00Z' END)})
LET about = replace(trim(toString(coalesce($as_of, $known_at))), ' ', 'T')
LET moment = datetime({timezone: 'Z', datetime: datetime(about + CASE
  WHEN about =~ '.*T.*[Z+-].*' THEN '' WHEN about CONTAINS 'T' THEN 'Z' ELSE 'T00:00Z' END)})
MATCH (n:Namespace {namespace: $namespace})

// 1. The claims that stood then. If an alias has been added or retracted since, their names are needed too.
LET renamed = EXISTS { MATCH (c:Alias {space: n.space}) WHERE c.recorded_at > known OR c.retracted_at > known }
MATCH (c:Claim {space: n.space})
WHERE c.id IS NOT NULL AND c.recorded_at <= known AND (c.retracted_at IS NULL OR c.retracted_at > known)
LET inverted = replace(replace(toLower(trim(c.said_predicate)), ' ', '_'), '-', '_') IN n.inverses
CALL (c, renamed, inverted) {
  FILTER renamed
  UNWIND CASE WHEN inverted THEN [c.object, c.subject] ELSE [c.subject, c.object] END AS name
  // Fold case, accents, spacing, joining underscores and a leading article, as in graphmem/core/identity.py.
  LET plain = reduce(text = '', letter IN split(normalize(replace(toLower(name), 'ß', 'ss'), NFKD), '') |
    text + CASE WHEN letter = 'ς' THEN 'σ' WHEN letter = '\u0345' THEN 'ι' WHEN letter = '’' THEN "'"
                WHEN letter =~ '\\p{InCombiningDiacriticalMarks}' THEN '' WHEN letter =~ '(?U)\\s' THEN ' ' ELSE letter END)
  LET parts = split(plain, '_')
  LET spaced = reduce(text = parts[0], part IN tail(parts) |
    text + CASE WHEN right(text, 1) + left(part, 1) =~ '[\\p{L}\\p{N}]{2}' THEN ' ' ELSE '_' END + part)
  LET words = [word IN split(spaced, ' ') WHERE word <> '']
  LET kept = CASE WHEN size(words) > 1 AND words[0] IN ['the', 'a', 'an'] THEN tail(words) ELSE words END
  LET folded = reduce(text = kept[0], word IN tail(kept) | text + ' ' + word)
  RETURN collect({key: folded, name: name}) AS names
}
ORDER BY c.seq, c.part
WITH n, now, open, moment, collect({claim: c, names: names}) AS log
// Each other name, and the name that it stood for. The first claim to bind one holds, and a circle is void.
LET aliases = reduce(bound = [], said IN [each IN log WHERE each.claim:Alias AND each.names <> [] | each.names] | head([
  kept IN [coalesce(head([each IN bound WHERE each.key = said[0].key | each.means]), said[0])] |
  CASE WHEN kept.key = said[1].key OR any(each IN bound WHERE each.key = said[1].key) THEN bound
       ELSE [each IN bound | {key: each.key, means: CASE each.means.key WHEN said[1].key THEN kept ELSE each.means END}]
            + {key: said[1].key, means: kept} END]))
UNWIND log AS entry
WITH n, now, open, moment, aliases, entry.claim AS c, entry.names AS names
WHERE c.kind IN ['assert', 'stop', 'end']

// 2. Each claim's subject and object as they were then, its predicate's rules, and its lane. A lane holds one
// value at a time: it is the slot if the predicate holds one value, and otherwise there is one for each value.
CALL (n, c, names, aliases) {
  UNWIND [0, 1] AS side
  MATCH (today:Entity {space: n.space, id: [c.subject_id, c.object_id][side]})
  LET meant = coalesce(head([each IN aliases WHERE each.key = names[side].key | each.means]), names[side])
  LET e = CASE WHEN meant IS NULL OR meant.key = today.key THEN today
               ELSE head(COLLECT { MATCH (e:Entity {space: n.space, key: meant.key}) RETURN e }) END
  ORDER BY side
  RETURN collect(coalesce(e.id, meant.key)) AS sides, collect(coalesce(e.name, meant.name)) AS called
}
LET symmetric = coalesce(c.predicate IN n.symmetric, false),
    one = coalesce(c.predicate IN n.one_valued OR (NOT c.predicate IN n.many_valued
                   AND (n.default_cardinality = 'one' OR c.predicate ENDS WITH '_is')), false),
    pair = CASE WHEN sides[1] < sides[0] THEN reverse(sides) ELSE sides END
LET slots = [side IN CASE WHEN symmetric THEN sides ELSE sides[..1] END | [side, c.predicate, c.scope_key]],
    value = CASE WHEN symmetric THEN pair ELSE sides END
LET lane = CASE WHEN c.kind <> 'assert' OR c.undated THEN null
                WHEN c.aside THEN [value, c.predicate, c.scope_key, c.valid_from, c.valid_to]
                WHEN one AND NOT symmetric THEN slots[0]
                ELSE [value, c.predicate, c.scope_key] END
LET claim = c {.id, .kind, .predicate, .scope, .scope_key, .valid_from, .period_end, .valid_to, .aside, .seq, .part,
               .fact, latest: coalesce(c.period_end, c.valid_from), sides, pair, called, slots, lane, one, symmetric}

// 3. A claim can reach the lanes of its pair of entities, and those of its slots if they hold one value.
UNWIND [each IN [pair] WHERE size(pair) = 2] + [each IN slots WHERE one] AS reach
WITH n, now, open, moment, reach, collect(claim) AS claims, collect(DISTINCT lane) AS lanes
UNWIND lanes AS lane
UNWIND claims AS claim
WITH n, now, open, moment, lane, collect(DISTINCT claim) AS claims
CALL (n, open, moment, lane, claims) {
  LET own = head([each IN claims WHERE each.lane = lane])
  UNWIND claims AS c
  FILTER CASE WHEN own.aside THEN c.lane = lane ELSE NOT c.aside END
  // A stop of a value that nothing asserted before it is beside the timeline.
  FILTER c.kind <> 'stop' OR c.predicate IS NULL OR size(c.sides) = 1 OR any(each IN claims WHERE
    each.kind = 'assert' AND each.predicate = c.predicate AND c.scope_key IN ['', each.scope_key]
    AND (each.sides = c.sides OR (c.symmetric AND each.pair = c.pair))
    AND [each.valid_from, each.seq, each.part] < [c.latest, c.seq, c.part])

  // 4. Whether it ends the value that it names, and whether it ends any other.
  LET same_slot = c.predicate IS NOT NULL AND any(slot IN c.slots WHERE slot IN own.slots)
  LET ends_others = own.one AND same_slot AND (c.kind = 'assert' OR size(c.sides) = 1)
  LET ends_own = CASE c.kind
    WHEN 'end' THEN same_slot
    WHEN 'assert' THEN c.predicate + ' ' + own.predicate IN n.opposites AND c.scope_key = own.scope_key
    ELSE coalesce(c.predicate, own.predicate) = own.predicate AND c.scope_key IN ['', own.scope_key] END
  WITH collect(c {.*, states: coalesce(c.lane = lane, false), ends_own, ends_others,
                  value: CASE WHEN own.symmetric THEN c.pair ELSE c.sides END}) AS reaching

  // 5. A loose date takes effect at its period's start, or at its end if a conflict falls inside it.
  LET ends = [each IN reaching WHERE each.kind = 'end']
  UNWIND reaching AS c
  LET at = CASE WHEN c.period_end IS NOT NULL AND c.kind <> 'end' AND any(other IN reaching WHERE
    other.kind <> 'end' AND c.valid_from <= other.valid_from < c.period_end AND other.latest <= c.period_end
    AND [other.valid_from, other.latest] <> [c.valid_from, c.period_end]
    AND CASE WHEN other.value = c.value THEN (c.states AND other.ends_own) OR (other.states AND c.ends_own)
             ELSE (c.states AND other.ends_others) OR (other.states AND c.ends_others) END)
    THEN c.period_end ELSE c.valid_from END
  // An end from end_fact overrules what had been said of that value for later times.
  FILTER c.kind <> 'assert' OR none(stop IN ends WHERE
    [stop.predicate, stop.scope_key, stop.value] = [c.predicate, c.scope_key, c.value]
    AND [stop.valid_from, stop.seq, stop.part] < [at, c.seq, c.part] <= [stop.latest, stop.seq, stop.part])
  ORDER BY at, c.seq, c.part
  WITH collect(c {.*, at}) AS ordered

  // 6. One pass in order of effect leaves the last value to have begun by the moment asked about.
  RETURN reduce(held = null, c IN ordered | CASE
    WHEN c.states AND c.at < held.until AND c.value = held.value
      THEN held {.*, fact: c.fact, until: coalesce(c.valid_to, held.until)}
    WHEN c.states AND c.at <= moment THEN c {.*, until: coalesce(c.valid_to, open)}
    WHEN c.at < held.until AND CASE WHEN c.value = held.value THEN c.ends_own ELSE c.ends_others END
      THEN held {.*, until: c.at}
    ELSE held END) AS held
}
FILTER moment < held.until
OPTIONAL MATCH ()-[f:FACT {space: n.space, id: held.fact}]->()
RETURN held.called[0] AS subject, held.predicate AS predicate, held.called[1] AS object, held.scope AS scope,
       held.at AS valid_from, nullIf(held.until, open) AS valid_to, f.id AS id,
       CASE WHEN f.retracted THEN 'retracted' WHEN f.valid_to <= now THEN 'ended' WHEN f.position > now THEN 'future'
            WHEN f.archived THEN 'archived' ELSE 'current' END AS status, f.archived AS archived
ORDER BY subject, predicate, object, scope
