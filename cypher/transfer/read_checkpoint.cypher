// How far the unfinished import of an export into $space has come. All null if there is none.
CYPHER 25
OPTIONAL MATCH (n:Namespace {space: $space})
RETURN n.importing AS checksum, n.import_counts AS counts, n.import_writes AS writes
