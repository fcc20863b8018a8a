// Indexes that belong to no format. An index holds no data, so a client builds those that a database lacks, and
// earlier clients can still open it. They are known by name: to change one, give it another.
CREATE INDEX graphmem_claim_from IF NOT EXISTS FOR (c:Claim) ON (c.space, c.subject_id, c.recorded_at, c.fact);
CREATE INDEX graphmem_claim_to IF NOT EXISTS FOR (c:Claim) ON (c.space, c.object_id, c.recorded_at, c.fact);
