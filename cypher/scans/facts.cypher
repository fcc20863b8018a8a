// In place of search/facts while an index fails, with its parameters and its row. The candidates are those with the
// `ids`, and the nearest by comparing $vector with every fact of $space.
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
LET nearest = COLLECT {
  MATCH ()-[f:FACT]->() USING INDEX SEEK f:FACT(space, id)
  WHERE f.space = $space AND f.id IS NOT NULL AND f.embedding IS NOT NULL
    AND begun_from <= f.position <= begun_by AND f.valid_to > ends_after AND f.archived <= $archived
  RETURN f ORDER BY vector.similarity.cosine(f.embedding, $vector) DESC LIMIT 2 * $nearest
}
LET given = COLLECT {
  UNWIND $asked.ids AS id
  MATCH ()-[f:FACT {space: $space, id: id}]->() USING INDEX SEEK f:FACT(space, id)
  RETURN f
}
RETURN n.schema AS schema, n.policy AS policy, n.counter AS counter, g.model AS model, g.moving_to AS moving_to,
  EXISTS { MATCH (e:Episode) USING INDEX SEEK e:Episode(space, seq) WHERE e.space = $space AND e.seq >= 0 } AS has_episodes,
  [e IN named | e {.id, .name, .aliases}] AS named, size(nearest) AS reached,
  COLLECT {
    UNWIND nearest + given AS f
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
