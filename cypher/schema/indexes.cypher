// Each index leads with the namespace's key, so no look-up pays for another namespace.
CREATE INDEX graphmem_episode_position IF NOT EXISTS FOR (e:Episode) ON (e.space, e.position);
CREATE INDEX graphmem_episode_thread IF NOT EXISTS FOR (e:Episode) ON (e.space, e.thread, e.seq);
CREATE INDEX graphmem_episode_tier IF NOT EXISTS FOR (e:Episode) ON (e.space, e.archived);
CREATE INDEX graphmem_episode_unread IF NOT EXISTS FOR (e:Episode) ON (e.space, e.unread);
CREATE INDEX graphmem_insight IF NOT EXISTS FOR (e:Insight) ON (e.space);
CREATE INDEX graphmem_entity_key IF NOT EXISTS FOR (e:Entity) ON (e.space, e.key);
CREATE INDEX graphmem_claim_lane IF NOT EXISTS FOR (c:Claim) ON (c.space, c.lane, c.valid_from);
CREATE INDEX graphmem_claim_lane_period IF NOT EXISTS FOR (c:Claim) ON (c.space, c.lane, c.period_end);
CREATE INDEX graphmem_claim_pair IF NOT EXISTS FOR (c:Claim) ON (c.space, c.pair, c.valid_from);
CREATE INDEX graphmem_claim_pair_period IF NOT EXISTS FOR (c:Claim) ON (c.space, c.pair, c.period_end);
CREATE INDEX graphmem_claim_subject IF NOT EXISTS FOR (c:Claim) ON (c.space, c.subject_id);
CREATE INDEX graphmem_claim_object IF NOT EXISTS FOR (c:Claim) ON (c.space, c.object_id);
CREATE INDEX graphmem_stop IF NOT EXISTS FOR (c:Stop) ON (c.space, c.pair);
CREATE INDEX graphmem_alias IF NOT EXISTS FOR (c:Alias) ON (c.space);
CREATE INDEX graphmem_fact_lane IF NOT EXISTS FOR ()-[f:FACT]-() ON (f.space, f.lane, f.position);
CREATE INDEX graphmem_fact_subject IF NOT EXISTS FOR ()-[f:FACT]-() ON (f.space, f.subject_id, f.id);
CREATE INDEX graphmem_fact_tier IF NOT EXISTS FOR ()-[f:FACT]-() ON (f.space, f.archived);
CREATE INDEX graphmem_fact_joined IF NOT EXISTS FOR ()-[f:FACT]-() ON (f.space, f.joined);
