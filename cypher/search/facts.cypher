// The namespace $space's settings, and the facts that may answer a query, in one row.
// They are the $nearest to $vector, the $worded best for the Lucene query `words`, those with the `ids`, and
// those within $hops of the entities named (one of the `keys` is its name or an alias) or of the best matches.
// Each began by `begun_by`, ends after `ends_after`, is active unless $archived, may meet the `needs`, and could have
// the $confidence. The nearest began from `begun_from`. A hop takes $per_hop facts, and none that fan out from a $hub.
// A need is one of some `tags`, or a list in the metadata, where a later source hides an earlier one's. The client
// decides, and gets each fact's tags if $filtered.
// What is in backticks is a key of $asked: Neo4j would plan again for each size of a list or text parameter.
// Its times are in ISO 8601, since the driver is slow to write a datetime.
CYPHER 25
MATCH (g:GraphMem {id: 'graphmem'})
OPTIONAL MATCH (n:Namespace {space: $space})
LET begun_from = datetime($asked.begun_from), begun_by = datetime($asked.begun_by),
    ends_after = datetime($asked.ends_after)
LET named = COLLECT {
  UNWIND $asked.keys AS key
  MATCH (e:Entity {space: $space, key: key}) USING INDEX SEEK e:Entity(space, key)
  RETURN e
  UNION
  UNWIND $asked.keys AS key
  MATCH (alias:Alias {space: $space, object_key: key}) USING INDEX SEEK alias:Alias(space, object_key)
  MATCH (e:Entity {space: $space, id: alias.subject_id}) USING INDEX SEEK e:Entity(space, id)
  RETURN e
}
// The index is approximate, and finds more of the very nearest when asked for more. One with $large facts misses
// more, so it is asked for more still. Its LIMIT cannot be computed here.
LET close = CASE WHEN COUNT { ()-[:FACT]->() } < $large THEN COLLECT {
  MATCH ()-[f:FACT]->()
  SEARCH f IN (VECTOR INDEX graphmem_fact_vector FOR $vector WHERE f.space = $space LIMIT 2 * $nearest) SCORE AS score
  RETURN f ORDER BY score DESC
} ELSE COLLECT {
  MATCH ()-[f:FACT]->()
  SEARCH f IN (VECTOR INDEX graphmem_fact_vector FOR $vector WHERE f.space = $space LIMIT 6 * $nearest) SCORE AS score
  RETURN f ORDER BY score DESC
} END
LET timely = COLLECT {
  UNWIND close AS f
  LET p = f {.position, .valid_to, .archived}
  FILTER begun_from <= p.position <= begun_by AND p.valid_to > ends_after AND p.archived <= $archived
  RETURN f LIMIT $nearest
}
// A filter on time inside the index goes through every fact, so it is used only if too few of those are left.
LET nearest = CASE WHEN size(timely) = $nearest OR size(close) < 2 * $nearest THEN timely ELSE COLLECT {
  MATCH ()-[f:FACT]->()
  SEARCH f IN (
    VECTOR INDEX graphmem_fact_vector FOR $vector
    WHERE f.space = $space AND f.position >= begun_from AND f.position <= begun_by AND f.valid_to > ends_after
      AND f.archived <= $archived
    LIMIT 2 * $nearest
  ) SCORE AS score
  RETURN f ORDER BY score DESC LIMIT $nearest
} END
LET worded = COLLECT {
  FILTER $asked.words <> ''
  CALL db.index.fulltext.queryRelationships('graphmem_fact_text', $asked.words, {limit: 4 * $worded})
  YIELD relationship AS f
  FILTER f.space = $space AND f.valid_to > ends_after
  RETURN f LIMIT $worded
}
LET given = COLLECT {
  UNWIND $asked.ids AS id
  MATCH ()-[f:FACT {space: $space, id: id}]->() USING INDEX SEEK f:FACT(space, id)
  RETURN f
}
LET seeds = named + COLLECT {
  UNWIND worded[..2] + nearest[..2] + given[..2] AS f
  UNWIND [endNode(f), startNode(f)] AS e
  RETURN DISTINCT e
}
LET walk = reduce(walk = {frontier: seeds, seen: [], facts: []}, hop IN range(1, $hops) | COLLECT {
  LET steps = COLLECT {
    UNWIND walk.frontier AS e
    WITH DISTINCT e, hop
    FILTER NOT e IN walk.seen
    CALL (e, hop) {
      FILTER COUNT { (e)-[:FACT]->() } <= $hub
      MATCH (e)-[f:FACT]->(next)
      RETURN f, next
      UNION ALL
      FILTER COUNT { (e)<-[:FACT]-() } * hop * 4 <= $hub
      MATCH (e)<-[f:FACT]-(next)
      RETURN f, next
    }
    FILTER f.valid_to > ends_after
    RETURN [f, next] LIMIT $per_hop
  }
  RETURN {
    frontier: [step IN steps | step[1]], seen: walk.seen + walk.frontier,
    facts: walk.facts + [step IN steps | step[0]]
  }
}[0])
RETURN n.schema AS schema, n.policy AS policy, n.counter AS counter, g.model AS model, g.moving_to AS moving_to,
  EXISTS { MATCH (e:Episode) USING INDEX SEEK e:Episode(space, seq) WHERE e.space = $space AND e.seq >= 0 } AS has_episodes,
  [e IN named | e {.id, .name, .aliases}] AS named, size(nearest) AS reached,
  COLLECT {
    UNWIND nearest + worded + given + walk.facts AS f
    WITH DISTINCT f
    // One pass over the edge's properties. Each `f.name` would be a pass of its own.
    LET p = f {
      .id, .text, .embedding, .subject_id, .predicate, .position, .valid_to, .confirmed_at, .retracted, .successor,
      .archived, .pinned, .strength_base, .strength_since, .half_life, .episode_ids, .category
    }
    FILTER p.position <= begun_by AND p.valid_to > ends_after AND p.archived <= $archived
      AND all(need IN $asked.needs WHERE any(source IN f.tags WHERE any(tag IN need.tags WHERE source CONTAINS tag))
        OR f.metadata CONTAINS need.listed OR size(f.tags) > 1)
      AND ($confidence = 0.0 OR f.evidence * f.feedback >= $confidence)
    RETURN p {
      .id, .text, .subject_id, .predicate, .category, .retracted, .strength_base, .half_life,
      closeness: vector.similarity.cosine(p.embedding, $vector), said_at: p.confirmed_at.epochSeconds,
      strength_since: CASE WHEN NOT p.pinned THEN p.strength_since.epochSeconds END,
      subject: startNode(f).name, object_id: endNode(f).id,
      start: p.position.epochSeconds, end: p.valid_to.epochSeconds,
      superseded: p.successor IS NOT NULL, episode_ids: p.episode_ids[-2..], tags: CASE WHEN $filtered THEN f.tags END
    }
  } AS facts
