"""Each command, against the real database."""

import io
import json
import os
import signal
import socket
import sys
import time

import pytest

from graphmem import Memory


def objects(facts):
    return [fact["object"] for fact in facts]


def stated(cli, *arguments):
    return cli("add-fact", *arguments, "--json").json["added"][0]["id"]


def test_an_older_statement_that_arrives_later_does_not_win(cli):
    cli("add", "Bo lives in Riga", "--at", "2025-01-01")
    assert "Bo lives in Bern" in cli("add", "Bo lives in Bern", "--at", "2021-01-01").out

    (riga,) = cli("facts", "Bo", "--json").json
    assert [
        (f["object"], f["valid_from"], f["valid_to"]) for f in cli("history", riga["id"], "--json").json
    ] == [
        ("Bern", "2021-01-01T00:00:00Z", "2025-01-01T00:00:00Z"),
        ("Riga", "2025-01-01T00:00:00Z", None),
    ]
    hits = cli("search", "Where does Bo live?", "--json").json
    assert objects(hit["fact"] for hit in hits if hit["fact"]) == ["Riga"]
    assert objects(cli("facts", "--as-of", "2023-01-01", "--json").json) == ["Bern"]
    assert "Riga" in cli("context", "Where does Bo live?", "--json").json["context"]

    explained = cli("search", "Where does Bo live?", "--explain").out
    assert "1. Bo lives in Riga" in explained
    assert all(signal in explained for signal in hits[0]["explanation"]["parts"])


def test_stored_text_is_printed_as_text(cli):
    text = "[bold red]Hi[/] [/oops] :smile: \x1b[2J\x1b]0;title\x07 \u202eolleh 京都"
    id = cli("add", text, "--json").json["episodes"][0]["id"]
    for command in (["episodes"], ["get", id], ["search", "Hi", "--explain"], ["context", "Hi"]):
        shown = cli(*command).out
        assert "[bold red]Hi[/] [/oops] :smile:" in shown
        assert not {"\x1b", "\x07", "\u202e"} & set(shown)
    assert "\x1b" not in cli("get", "\x1b[2J").err
    assert cli("get", id, "--json").json["text"] == text


def test_standard_input_metadata_and_paging(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("\ufeffCafé notes".encode())))
    cli("add", "-", "--id", "one", "--session", "7", "--metadata", "page=3", "--metadata", "tag=a=b")
    cli("add", "More notes", "--id", "two")
    (found,) = cli("episodes", "--where", "page=3", "--where", "session=7", "--json").json
    assert (found["text"], found["metadata"]) == ("Café notes", {"page": 3, "tag": "a=b"})
    assert [each["id"] for each in cli("episodes", "--after", "one", "--limit", 5, "--json").json] == ["two"]
    assert cli("add", "Other words", "--id", "one").code == 4


def test_amending_facts(cli):
    id = stated(cli, "Robert", "lives_in", "Rega", "--valid-from", "2020-01-01")
    id = cli("correct", id, "--object", "Riga", "--json").json["added"][0]["id"]
    assert cli("alias", "Robert", "Bob").code == 0
    assert objects(cli("facts", "Bob", "--json").json) == ["Riga"]
    assert "ended" in cli("end-fact", id, "--at", "2024-01-01").out
    assert cli("facts").out == "No facts.\n"


def test_strength_holds_and_erasure(cli):
    id = stated(cli, "Cy", "likes", "figs")
    assert cli("weaken", id, "--json").json["strength"] == pytest.approx(0.5, abs=0.01)
    assert cli("access", id, "--json").json["access_count"] == 1
    assert cli("pin", id, "--json").json["pinned"]
    assert not cli("unpin", id, "--json").json["pinned"]
    assert cli("hold", id, "audit", "--json").json["held"]
    refused = cli("forget", id)
    assert (refused.code, "audit" in refused.err) == (4, True)
    assert f"Spared by a hold: {id}" in cli("forget", "--everything").out
    cli("release", id)
    assert cli("forget", id, "--dry-run").out.startswith("Would erase 1 fact")
    assert cli("forget", "--entity", "Cy", "--json").json["facts"] == [id]
    assert cli("get", id).code == 3


@pytest.fixture
def faded(server, namespace, clock):
    clock.set("2020-01-01")
    with Memory(namespace, clock=clock) as memory:
        return memory.add_fact("Cy", "likes", "figs", importance=0).added[0].id


def test_decay_restore_and_stats(cli, faded, namespace):
    assert "Would refresh 1 fact and 0 episodes; archive 1 fact" in cli("decay", "--dry-run").out
    assert cli("decay", "--json").json["archived"] == {"facts": 1, "episodes": 0}
    assert cli("stats", "--json").json["archived"]["facts"] == 1
    assert not cli("restore", faded, "--json").json["archived"]
    assert "Current facts: 1." in cli("stats").out
    assert cli("consolidate").out == "Fused 0 duplicates, archived 0 episodes and drew 0 insights.\n"
    assert cli("namespaces", "--prefix", namespace).out == f"{namespace}\n"


def test_maintain_repeats_until_it_is_stopped(cli, faded, monkeypatch):
    pauses, sleep = [], time.sleep

    def pause(seconds):
        if seconds < 600:
            return sleep(seconds)
        pauses.append(seconds)
        return os.kill(os.getpid(), signal.SIGTERM) if len(pauses) == 2 else None

    monkeypatch.setattr(time, "sleep", pause)
    outcome = cli("maintain", "--every", "1h", "--json")
    assert outcome.code == 0
    assert [json.loads(line)["archived"]["facts"] for line in outcome.out.splitlines()] == [1, 0]
    assert max(pauses) <= 3600


def test_check_finds_and_repairs(cli, cypher, namespace):
    id = stated(cli, "Cy", "likes", "figs")
    assert cli("check", "--json").json["ok"]
    cypher("MATCH ({namespace: $n})-[f:FACT {id: $id}]->() DELETE f", n=namespace, id=id)
    broken = cli("check")
    assert (broken.code, "missing fact" in broken.out) == (1, True)
    assert cli("check", "--repair").code == 0
    assert objects(cli("facts", "--json").json) == ["figs"]


def test_configure(cli, tmp_path):
    stated(cli, "Bo", "billed_as", "Starter", "--valid-from", "2024-01-01")
    stated(cli, "Bo", "billed_as", "Pro", "--valid-from", "2025-01-01")
    (schema := tmp_path / "schema.toml").write_text('[predicates]\nbilled_as = "one"\n')
    (policy := tmp_path / "policy.toml").write_text("half_life_days = inf\n")
    changed = cli("configure", "--schema", schema, "--policy", policy, "--goal", "Renew", "--json").json
    assert objects(changed["ended"]) == ["Starter"]
    shown = cli("configure", "--json").json
    assert (shown["policy"]["half_life_days"], shown["goals"]) == ("Infinity", ["Renew"])
    assert "billed_as" in cli("configure").out


def test_import_and_export(cli, tmp_path, namespace):
    (file := tmp_path / "facts.csv").write_text("subject,predicate,object\nBo,likes,figs\nCy,likes,\n")
    refused = cli("import", file)
    assert (refused.code, "In line 3: It has no object." in refused.err) == (2, True)
    partial = cli("import", file, "--skip-bad")
    assert (partial.code, "In line 3" in partial.err, "1 fact" in partial.out) == (1, True, True)
    assert cli("export", tmp_path / "all.jsonl", "--json").json["facts"] == 1
    assert cli("import", tmp_path / "all.jsonl", "-n", f"{namespace}-copy", "--json").json["facts"] == 1


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["add", " "], 2, "content is empty"),
        (["add", "Hi", "--at", "tuesday"], 2, "ISO 8601"),
        (["add", "Hi", "--importance", "3"], 2, "from 0 to 1"),
        (["add", "Hi \udcff"], 2, "surrogate"),
        (["search", "Hi", "--kind", "note"], 2, "fact"),
        (["facts", "--where", "monday"], 2, "KEY=VALUE"),
        (["history", "nothing"], 3, "no fact or episode"),
        (["forget"], 2, "exactly one"),
        (["forget", "x", "--everything"], 2, "exactly one"),
        (["maintain", "--every", "soon"], 2, "30s, 15m"),
        (["configure", "--policy", "missing.toml"], 2, "missing.toml"),
        (["import", "missing.csv"], 2, "No such file"),
        (["export", "missing/folder/all.jsonl"], 2, "Cannot write"),
        (["nonsense"], 2, "No such command"),
    ],
)
def test_a_mistake_gets_a_message_and_a_code(cli, arguments, code, cause):
    outcome = cli(*arguments)
    assert (outcome.code, outcome.out) == (code, "")
    assert cause in outcome.err


def test_an_unreachable_server(cli, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("NEO4J_URI", f"bolt://127.0.0.1:{deaf.getsockname()[1]}")
        outcome = cli("stats")
    assert (outcome.code, "Cannot reach Neo4j" in outcome.err) == (5, True)
