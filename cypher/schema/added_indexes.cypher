// Indexes that belong to no format. An index holds no data, so a client builds those that a database lacks, and
// earlier clients can still open it. They are known by name: to change one, give it another.
CREATE INDEX graphmem_claim_from IF NOT EXISTS FOR (c:Claim) ON (c.space, c.subject_id, c.recorded_at, c.fact);
CREATE INDEX graphmem_claim_to IF NOT EXISTS FOR (c:Claim) ON (c.space, c.object_id, c.recorded_at, c.fact);

// What an erasure looks through. graphmem/erasure/text_index.py says why it misses nothing.
CREATE FULLTEXT INDEX graphmem_any_text IF NOT EXISTS
FOR (n:Episode|Claim) ON EACH [
  n.space, n.id, n.text, n.speaker, n.metadata, n.session, n.topic, n.source, n.other_sources, n.hold, n.replaced_by,
  n.subject, n.said_predicate, n.predicate, n.object, n.scope, n.resolved_through
]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace', `fulltext.eventually_consistent`: false}};

CREATE FULLTEXT INDEX graphmem_hold_text IF NOT EXISTS
FOR ()-[f:FACT]-() ON EACH [f.hold]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace', `fulltext.eventually_consistent`: false}};
