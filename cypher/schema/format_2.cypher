// What format 2 adds to the schema. Its other changes are optional properties, which older records lack.
CYPHER 25 CREATE INDEX graphmem_episode_source IF NOT EXISTS FOR (e:Episode) ON (e.space, e.source_key);
CREATE CONSTRAINT graphmem_api_key IF NOT EXISTS FOR (k:ApiKey) REQUIRE k.hash IS UNIQUE;
