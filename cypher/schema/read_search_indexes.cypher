// The `state` and the `config` of each of the indexes with these $names that exists.
CYPHER 25
SHOW INDEXES YIELD name, state, options
WHERE name IN $names
RETURN name, state, options.indexConfig AS config
