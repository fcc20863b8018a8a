// What format 3 adds to the schema.
CYPHER 25 CREATE CONSTRAINT graphmem_erased IF NOT EXISTS FOR (e:Erased) REQUIRE (e.space, e.id) IS UNIQUE;
CREATE INDEX graphmem_episode_turn IF NOT EXISTS FOR (e:Episode) ON (e.space, e.thread, e.at, e.seq);
CREATE INDEX graphmem_claim_kind IF NOT EXISTS FOR (c:Claim) ON (c.space, c.kind, c.said_at);
CREATE INDEX graphmem_episode_strength IF NOT EXISTS FOR (e:Episode) ON (e.space, e.archived, e.strength);
CREATE INDEX graphmem_fact_evidence IF NOT EXISTS FOR ()-[f:FACT]-() ON (f.space, f.archived, f.evidence);
CREATE INDEX graphmem_fact_strength IF NOT EXISTS FOR ()-[f:FACT]-() ON (f.space, f.archived, f.strength);
