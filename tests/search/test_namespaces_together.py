"""`also`: several namespaces in one ranking."""

import pytest

from graphmem import Memory, Policy, SentenceTransformerEmbedder


@pytest.fixture
def project(memory):
    return memory.for_namespace(f"{memory.namespace}-project")


def test_each_hit_names_its_namespace_and_is_counted_there(memory, project):
    memory.add("I review pull requests in the morning.", id="1", facts=[])
    project.add("Pull requests need two approvals.", id="1", facts=[])

    hits = memory.search("How many approvals does a pull request need?", also=[project.namespace] * 2)

    assert [(hit.namespace, hit.id) for hit in hits] == [(project.namespace, "1"), (memory.namespace, "1")]
    assert (memory.get("1").access_count, project.get("1").access_count) == (1, 1)
    assert [hit.namespace for hit in memory.search("approvals")] == [memory.namespace]


def test_a_text_scores_the_same_wherever_it_is_kept(memory, project):
    memory.add_facts({"subject": f"Job {n}", "predicate": "runs_on", "object": "staging"} for n in range(20))
    for each in (memory, project):
        each.add_fact("the backup", "runs_on", "staging")

    first, second = memory.search("Is the backup on staging?", 2, also=[project.namespace])

    assert first.namespace != second.namespace
    assert first.explanation.parts["text"] == pytest.approx(second.explanation.parts["text"])


def test_no_walk_crosses_between_them(memory, project):
    memory.add_fact("user", "has_sister", "Lena")
    project.add_fact("Lena", "works_at", "Borel")

    hits = memory.search("Where does my sister work?", also=[project.namespace])

    assert [hit.explanation.path for hit in hits] == [[], []]


def test_the_query_is_embedded_once_and_each_keeps_its_own_policy(project, namespace, clock):
    class Counting(SentenceTransformerEmbedder):
        queries = 0

        def embed_query(self, text):
            self.queries += 1
            return super().embed_query(text)

    project.add_fact("we", "uses", "pnpm")
    embedder = Counting()
    with Memory(namespace, embedder=embedder, policy=Policy(half_life_days=1), clock=clock) as memory:
        clock.advance(days=45)
        (hit,) = memory.search("pnpm", also=[project.namespace, f"{namespace}-empty"])

    assert embedder.queries == 1
    assert hit.strength == pytest.approx(0.5)


def test_a_prompt_names_the_namespace_of_each_line(memory, project):
    memory.add_fact("user", "uses", "Vim")
    project.add_fact("the api", "runs_on", "Fly")

    for query in (None, "Vim, and what the api runs on"):
        text = memory.context(query, also=[project.namespace])
        assert f'- ["{memory.namespace}"] "user uses Vim"' in text
        assert f'- ["{project.namespace}"] "the api runs on Fly"' in text
