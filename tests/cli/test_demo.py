def texts(memories):
    return [each["text"] for each in memories]


def test_the_demo_shows_the_real_pipeline_and_runs_twice(cli, namespace):
    shown = cli("demo", "-n", namespace)
    assert shown.code == 0
    for expected in (
        "+ user lives in Graz",
        "- user lives in Porto (ended)",
        "plain vector search",
        "archived",
    ):
        assert expected in shown.out
    assert shown.out.rstrip().endswith(f"graphmem ui -n {namespace}")
    before = cli("stats", "--json").json["total"]

    played = cli("demo", "-n", namespace, "--json").json
    assert cli("stats", "--json").json["total"] == before
    home, framework, in_february = played["questions"]
    assert "Graz" in home["graphmem"][0]["text"]
    assert "I live in Porto." in texts(home["vector_search"])
    assert all(any(name in text for text in texts(framework["graphmem"])) for name in ("Fastify", "Hono"))
    assert "Express" in in_february["graphmem"][0]["text"]
    assert [fact["object"] for fact in played["last_note"]["result"]["ended"]] == ["Express"]
    archived = {each["text"]: each["archived"] for each in played["decay"]["episodes"]}
    assert archived["Haha, nice one."]
    assert not archived["I'm allergic to peanuts."]


def test_the_demo_leaves_a_namespace_in_use_alone(cli, namespace):
    cli("add-fact", "Bo", "likes", "figs")
    refused = cli("demo", "-n", namespace)
    assert (refused.code, "not the demo's" in refused.err) == (4, True)
    assert texts(cli("facts", "--json").json) == ["Bo likes figs"]
