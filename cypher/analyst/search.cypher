// Search by words
// Facts and episodes that have any of the words, in any form ("moving" finds "moved") and with any accents, best
// match first. Ended, retracted and archived ones are included. It does not search by meaning, and counts as no use.
//   $namespace
//   $words: what to look for
//   $limit = 50: the most memories to return
CYPHER 25
LET now = datetime()
MATCH (n:Namespace {namespace: $namespace})
LET asked = left(toString($words), 5000), accent = '\\p{InCombiningDiacriticalMarks}'
// Punctuation parts words, but for that in "node.js" or "O'Neil", which the index keeps whole.
LET spaced = reduce(text = '', letter IN split(asked, '') |
  text + CASE WHEN letter =~ "[\\p{L}\\p{N}\\p{M}._'’]" THEN letter ELSE ' ' END)
LET plain = reduce(text = '', letter IN split(normalize(replace(toLower(spaced), 'ß', 'ss'), NFD), '') |
  text + CASE WHEN letter =~ accent THEN '' ELSE letter END)
LET plain_words = [word IN split(plain, ' ') WHERE btrim(word, "._'’") <> '' | btrim(word, "._'’")][..200]
// In quotes, a word is never Lucene's syntax. Lucene takes at most 1,024 clauses.
LET words = COLLECT {
  UNWIND split(asked, [' ', '\n', '\t', '"', '\\']) + split(spaced, ' ') + plain_words AS word
  FILTER word <> ''
  RETURN DISTINCT toLower(word) LIMIT 200
}
FILTER size(words) > 0
LET lucene = '+space:' + n.space + '^0 +text:(' + reduce(text = '', word IN words | text + '"' + word + '" ') + ')'
LET accented = [word IN plain_words WHERE size(word) <= 100 | {plain: word, pattern: '(?s).*(?<![\\p{L}\\p{N}\\p{M}])'
  + reduce(text = '', letter IN split(word, '') | text + '\\Q' + letter + '\\E' + accent + '*+') + '(?![\\p{L}\\p{N}]).*'}]
// The indexes give more than the limit, since a word with accents may lift one of those.
CALL (n, lucene, accented) {
  CALL db.index.fulltext.queryRelationships('graphmem_fact_text', lucene, {limit: toInteger($limit) + 1000})
  YIELD relationship, score
  RETURN relationship AS m, 'fact' AS kind, score
  UNION ALL
  CALL db.index.fulltext.queryNodes('graphmem_episode_text', lucene, {limit: toInteger($limit) + 1000})
  YIELD node, score
  RETURN node AS m, 'episode' AS kind, score
  UNION ALL
  // The index tells "Zoë" from "zoe", so texts with accents are read. Each word that is found only so scores 1.
  CALL (n) {
    MATCH ()-[m:FACT {space: n.space}]->() WHERE m.id IS NOT NULL
    RETURN m, 'fact' AS kind
    UNION ALL
    MATCH (m:Episode {space: n.space}) WHERE m.id IS NOT NULL
    RETURN m, 'episode' AS kind
  }
  FILTER NOT m.text =~ '\\p{ASCII}*+'
  LET written = normalize(toLower(m.text)), apart = normalize(replace(toLower(m.text), 'ß', 'ss'), NFD)
  RETURN m, kind, size([word IN accented WHERE NOT written CONTAINS word.plain AND apart =~ word.pattern]) AS score
}
// The index drops words such as "the". With none left, everything matches and scores 0.
FILTER score > 0 AND m.space = n.space
WITH now, m, kind, sum(score) AS score
ORDER BY score DESC, m.id LIMIT toInteger($limit)
RETURN kind, m.text AS text, round(score, 3) AS score, m.speaker AS speaker, coalesce(m.at, m.confirmed_at) AS said_at,
       m.id AS id, m.scope AS scope, m.valid_from AS valid_from, nullIf(m.valid_to, datetime('9999-12-31T00:00Z')) AS valid_to,
       CASE WHEN m.retracted THEN 'retracted' WHEN m.valid_to <= now THEN 'ended' WHEN m.position > now THEN 'future'
            WHEN m.withdrawn_at IS NOT NULL THEN 'withdrawn' WHEN m.archived THEN 'archived' ELSE 'current' END AS status,
       m.archived AS archived
