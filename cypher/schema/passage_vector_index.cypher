// Create the index of the passages' vectors, with the settings $config.
CYPHER 25
CREATE VECTOR INDEX graphmem_passage_vector IF NOT EXISTS
FOR (p:Passage) ON p.embedding WITH [p.space, p.at, p.archived]
OPTIONS {indexConfig: $config}
