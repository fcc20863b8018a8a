// Create the index of the facts' vectors, with the settings $config.
CYPHER 25
CREATE VECTOR INDEX graphmem_fact_vector IF NOT EXISTS
FOR ()-[f:FACT]-() ON f.embedding WITH [f.space, f.position, f.valid_to, f.archived]
OPTIONS {indexConfig: $config}
