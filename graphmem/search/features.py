"""The table of features: each one's name, and the part of a hit's explanation that it counts in.

`matching`, `fact_features` and `episode_features` compute them. One that a candidate lacks is 0.
"""

# Reasons to think that a memory is about the query. They add up.
EVIDENCE = {
    "vector": "vector",  # Its similarity to the query.
    "lead": "vector",  # An episode: how far that stands out among the candidates.
    "words": "text",  # The share of the query's words that it holds, rare ones counting more.
    "of_the_kind": "text",  # The share of them that it answers with a thing of their kind.
    "flow": "graph",  # A fact: how much of the walk crosses it.
    "onward_flow": "graph",  # A fact: that, times the share of the query that the way to it leaves open.
    "words_on_the_way": "graph",  # A fact: the query's other words, held by the facts that lead to it.
    "source": "neighbours",  # A fact: how much better the message that states it matches.
    "plainer_fact": "graph",  # An episode: how much more similar a fact that it states is.
    "walked_fact": "graph",  # An episode: the flow over a fact that it states, one or more hops on.
    "question_before": "neighbours",  # An episode: the match of the question that it replies to.
    "turn_before": "neighbours",  # An episode: how far the turns around it stand out in similarity.
    "two_turns_before": "neighbours",
    "turn_after": "neighbours",
    "session": "neighbours",
    "words_nearby": "neighbours",  # An episode: the query's other words, held by the turns around it.
    "words_in_session": "neighbours",
}

# Reasons to prefer one relevant memory to another. Each adds or takes a share of the evidence, so none
# makes an unrelated memory relevant.
PRIORS = {
    "named_speaker": "names",  # The query names its speaker first.
    "other_speaker": "names",  # The query names a speaker, and not this one.
    "assistant_asked": "names",  # An assistant said it, and the query asks what the assistant said.
    "assistant_unasked": "names",  # An assistant said it, and the query does not ask for that.
    "at_that_time": "time",  # It was said around the time that the query names, or tells of that time.
    "tells_when": "time",  # The query asks when, and it has a word for a time.
    "fact": "importance",  # It is a fact in a slot.
    "note": "importance",
    "instruction": "importance",  # It is, or states, a standing instruction.
    "importance": "importance",  # An episode's stored importance.
    "length": "importance",  # An episode's length, up to that of a paragraph.
    "opens_session": "importance",
    "ends_in_question": "importance",
    "has_time": "importance",
    "has_name": "importance",
    "first_person": "importance",  # How much an episode speaks of its own speaker.
    "second_person": "importance",
}
