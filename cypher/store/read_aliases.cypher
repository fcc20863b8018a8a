// The alias claims of $space.
CYPHER 25
MATCH (c:Alias {space: $space})
RETURN collect(c {.*, valid_from: toString(c.valid_from), said_at: toString(c.said_at),
                  recorded_at: toString(c.recorded_at)}) AS claims
