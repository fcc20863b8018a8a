"""`to_networkx` and GraphML."""

import json

import networkx


def edges(graph):
    name = dict(graph.nodes(data="name"))
    return sorted((id, name[subject], name[object]) for subject, object, id in graph.edges(keys=True))


def test_the_edges_are_the_facts_of_any_date(story):
    sizes = set()
    for options in ({}, {"as_of": story.ago(200)}, {"include_history": True, "include_archived": True}):
        graph = story.memory.to_networkx(**options)
        assert edges(graph) == [(f.id, f.subject, f.object) for f in story.memory.facts(**options)]
        assert not list(networkx.isolates(graph))
        sizes.add(len(graph))
    assert len(sizes) == 3


def test_nodes_and_edges_carry_their_fields(story):
    graph = story.memory.to_networkx()
    assert graph.nodes["Zoë"] == {"name": "Zoë", "kind": "person", "aliases": ["Dr Weiß"]}
    edge = graph.edges["user", "Graz", story.ids["Graz"]]
    assert (edge["predicate"], edge["valid_from"], edge["valid_to"]) == ("lives_in", story.ago(3), None)
    assert (edge["episode_ids"], edge["access_count"]) == (["graz"], 1)


def test_a_person_and_a_place_of_one_name_stay_apart(story):
    graph = story.memory.to_networkx()
    assert graph.has_edge("Zoë", "Paris (place)")
    assert graph.has_edge("Paris (person)", "Nice")


def test_graphml_reads_back_as_the_same_graph(run, story, tmp_path):
    file = tmp_path / "then.graphml"
    report = run("graphml", file, "--as-of", story.ago(200), "-n", story.namespace, "--json")
    assert report == {"file": str(file), "nodes": 4, "edges": 3}
    graph = networkx.read_graphml(file, force_multigraph=True)
    assert edges(graph) == edges(story.memory.to_networkx(as_of=story.ago(200)))
    (home,) = (fields for *_, fields in graph.edges(data=True) if fields["label"] == "lives_in")
    assert (home["valid_to"], home["episode_ids"]) == (story.ago(3).isoformat(), '["porto"]')
    assert (type(home["strength"]), home["retracted"]) == (float, False)


def test_graphml_keeps_text_as_text(run, memory, tmp_path):
    names = ['<a href="x">&amp;]]>', "line\r\nbreak 😀", "bell\x07", "bell\\x07"]
    memory.add_facts({"subject": "Ana", "predicate": "wrote", "object": n, "metadata": {n: n}} for n in names)
    run("graphml", tmp_path / "odd.graphml", "-n", memory.namespace)
    graph = networkx.read_graphml(tmp_path / "odd.graphml")
    assert sorted(dict(graph.nodes(data="name")).values()) == sorted(["Ana", *names[:2], names[3], names[3]])
    assert {key for *_, text in graph.edges(data="metadata") for key in json.loads(text)} == set(names)


def test_an_empty_namespace_gives_an_empty_graph_and_a_bad_place_is_named(run, memory, tmp_path):
    run("graphml", tmp_path / "empty.graphml", "-n", memory.namespace)
    assert len(networkx.read_graphml(tmp_path / "empty.graphml")) == 0
    assert "Cannot write" in run(
        "graphml", tmp_path / "missing" / "x.graphml", "-n", memory.namespace, code=2
    )
    assert [file.name for file in tmp_path.iterdir()] == ["empty.graphml"]
