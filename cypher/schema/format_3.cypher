// What format 3 adds to the schema.
CYPHER 25 CREATE CONSTRAINT graphmem_erased IF NOT EXISTS FOR (e:Erased) REQUIRE (e.space, e.id) IS UNIQUE;
CREATE INDEX graphmem_episode_turn IF NOT EXISTS FOR (e:Episode) ON (e.space, e.thread, e.at, e.seq);
