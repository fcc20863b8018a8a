// What is unique. `space` is a namespace's opaque key.
CREATE CONSTRAINT graphmem_database IF NOT EXISTS FOR (g:GraphMem) REQUIRE g.id IS UNIQUE;
CREATE CONSTRAINT graphmem_namespace IF NOT EXISTS FOR (n:Namespace) REQUIRE n.space IS UNIQUE;
CREATE CONSTRAINT graphmem_episode IF NOT EXISTS FOR (e:Episode) REQUIRE (e.space, e.id) IS UNIQUE;
CREATE CONSTRAINT graphmem_claim IF NOT EXISTS FOR (c:Claim) REQUIRE (c.space, c.id) IS UNIQUE;
CREATE CONSTRAINT graphmem_slot IF NOT EXISTS FOR (s:Slot) REQUIRE (s.space, s.id) IS UNIQUE;
CREATE CONSTRAINT graphmem_entity IF NOT EXISTS FOR (e:Entity) REQUIRE (e.space, e.id) IS UNIQUE;
CREATE CONSTRAINT graphmem_fact IF NOT EXISTS FOR ()-[f:FACT]-() REQUIRE (f.space, f.id) IS UNIQUE;
