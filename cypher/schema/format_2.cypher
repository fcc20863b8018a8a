// What format 2 adds to the schema. Its other changes are optional properties, which older records lack.
CYPHER 25 CREATE CONSTRAINT graphmem_api_key IF NOT EXISTS FOR (k:ApiKey) REQUIRE k.hash IS UNIQUE;
CREATE INDEX graphmem_episode_at IF NOT EXISTS FOR (e:Episode) ON (e.space, e.at, e.seq);
CREATE INDEX graphmem_episode_change IF NOT EXISTS FOR (e:Episode) ON (e.space, e.may_change, e.at);
CREATE INDEX graphmem_fact_slot IF NOT EXISTS FOR ()-[f:FACT]-() ON (f.space, f.subject_id, f.predicate, f.position);
CREATE INDEX graphmem_fact_successor IF NOT EXISTS FOR ()-[f:FACT]-() ON (f.space, f.successor);
CREATE INDEX graphmem_alias_subject IF NOT EXISTS FOR (c:Alias) ON (c.space, c.subject_key);
CREATE INDEX graphmem_alias_object IF NOT EXISTS FOR (c:Alias) ON (c.space, c.object_key);
