// What search reads. The vector indexes name no size, so they outlive a change of model.
// Their graphs have twice the default links: with the default, a large index misses many of the nearest.
CYPHER 25 CREATE VECTOR INDEX graphmem_fact_vector IF NOT EXISTS
FOR ()-[f:FACT]-() ON f.embedding WITH [f.space, f.position, f.valid_to, f.archived]
OPTIONS {indexConfig: {`vector.hnsw.m`: 32, `vector.hnsw.ef_construction`: 200}};

CYPHER 25 CREATE VECTOR INDEX graphmem_passage_vector IF NOT EXISTS
FOR (p:Passage) ON p.embedding WITH [p.space, p.at, p.archived]
OPTIONS {indexConfig: {`vector.hnsw.m`: 32, `vector.hnsw.ef_construction`: 200}};

CREATE FULLTEXT INDEX graphmem_fact_text IF NOT EXISTS
FOR ()-[f:FACT]-() ON EACH [f.space, f.text]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}};

CREATE FULLTEXT INDEX graphmem_episode_text IF NOT EXISTS
FOR (e:Episode) ON EACH [e.space, e.text]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}};

CREATE INDEX graphmem_episode_seq IF NOT EXISTS FOR (e:Episode) ON (e.space, e.seq);
CREATE INDEX graphmem_episode_pinned IF NOT EXISTS FOR (e:Episode) ON (e.space, e.pinned);
CREATE INDEX graphmem_fact_importance IF NOT EXISTS FOR ()-[f:FACT]-() ON (f.space, f.pinned, f.importance);
