"""`graphmem query`: what it runs, what it refuses, and how it prints."""

import csv
import io
import json
from zoneinfo import ZoneInfo

import pytest

from graphmem import InvalidInputError
from graphmem.analysis.library import library

pytestmark = pytest.mark.usefixtures("server")


def test_with_no_query_it_lists_the_library(run):
    assert [each["name"] for each in run("query", "--json")] == list(library())
    assert "name [by=null]" in run("query")


def test_it_runs_a_file_or_text_with_typed_parameters(run, tmp_path):
    text = "RETURN $n + 1 AS n, $name AS name, $code AS code, $namespace AS namespace;"
    (tmp_path / "my query.cypher").write_text(f"// Mine\n{text}\n", "utf-8-sig")
    options = ("-p", "n=1", "-p", "name=it's } a=b", "-p", 'code="007"', "-n", "ana", "--json")
    for query in (text, tmp_path / "my query.cypher"):
        assert run("query", query, *options) == [
            {"n": 2, "name": "it's } a=b", "code": "007", "namespace": "ana"}
        ]
    assert run("query", f"RETURN '{'x' * 5000}' IS NULL AS long", "--json") == [{"long": False}]


def test_a_name_of_digits_stays_a_name(run, memory):
    memory.add_fact("1984", "is_a", "novel")
    rows = run("query", "neighbourhood", "-p", "name=1984", "-p", f"namespace={memory.namespace}", "--json")
    assert [row["object"]["name"] for row in rows] == ["novel"]


def test_it_changes_nothing_without_write(run, memory, cypher):
    memory.add_fact("Ana", "owns", "kayak", importance=0)
    read = "MATCH ()-[f:FACT {namespace: $namespace}]->() RETURN f.strength AS strength"
    change = "MATCH ()-[f:FACT {namespace: $namespace}]->() SET f.strength = 0.25"
    batched = "MATCH ()-[f:FACT {namespace: $namespace}]->() CALL (f) { SET f.strength = 0 } IN TRANSACTIONS"
    for text in (change, batched, "CALL graphmem.decay($namespace)", "CALL graphmem.archive($namespace)"):
        assert "--write" in run("query", text, "-n", memory.namespace, code=2)
    assert cypher(read, namespace=memory.namespace) == [{"strength": 1.0}]
    assert run("query", change, "-n", memory.namespace, "--write") == "No rows.\n"
    assert cypher(read, namespace=memory.namespace) == [{"strength": 0.25}]


def test_no_csv_cell_is_a_formula(run):
    texts = ["=1+1", "+x", "-x", "@x", "\tx", "\r=x", "  =x", 'a,"b"\nc', "Zoë"]
    query = "UNWIND $texts AS text RETURN text AS `=name`, -1.5 AS number, null AS nothing"
    out = run("query", query, "-p", f"texts={json.dumps(texts)}", "--csv")
    header, *rows = csv.reader(io.StringIO(out, newline=""))
    assert header == ["'=name", "number", "nothing"]
    assert rows == [[f"'{text}", "-1.5", ""] for text in texts[:7]] + [
        [text, "-1.5", ""] for text in texts[7:]
    ]


def test_a_piped_csv_has_no_terminal_escapes(run):
    text = "\x1b]0;title\x07 \x9b2J \u202eZoë"
    out = run("query", "RETURN $text AS `\x1b[1m`", "-p", f"text={json.dumps(text)}", "--csv")
    assert out == "\\x1b[1m\r\n\\x1b]0;title\\x07 \\x9b2J \\u202eZoë\r\n"


def test_from_python_a_time_in_any_zone_is_the_stored_one(memory, clock):
    memory.add_fact("Ana", "owns", "kayak")
    statement = (
        "MATCH ()-[f:FACT {namespace: $namespace}]->() WHERE f.valid_from IN $times RETURN f, $now AS now"
    )
    result = memory.cypher(statement, {"times": [clock.now.astimezone(ZoneInfo("Asia/Tokyo"))]})
    assert result.columns == ["f", "now"]
    assert [(row["f"]["text"], row["now"]) for row in result.rows] == [("Ana owns kayak", clock.now)]
    for arguments in (
        ("",),
        ("RETURN 1", ["x"]),
        ("RETURN $x", {"x": object()}),
        ("RETURN $x", {"x": 2**64}),
    ):
        with pytest.raises(InvalidInputError):
            memory.cypher(*arguments)
    assert memory.cypher("RETURN 1 AS one").rows == [{"one": 1}]


def test_an_empty_csv_keeps_its_header(run):
    assert run("query", "UNWIND [] AS x RETURN x, x AS y", "--csv") == "x,y\r\n"


def test_a_table_shows_names_and_keeps_text_as_text(run, memory):
    memory.add_fact("[red]Ana[/red]", "owns", "\x1b[2Jkayak")
    out = run("query", "graph", "-n", memory.namespace)
    assert out.splitlines()[1].split()[:3] == ["[red]Ana[/red]", "owns", "\\x1b[2Jkayak"]


def test_every_kind_of_value_prints_and_vectors_do_not(run, story):
    query = (
        "CYPHER 25 MATCH path = ()-[f:FACT {id: $id}]->() RETURN path, properties(f) AS map, "
        "[datetime('2025-06-02T12:00+02:00')] AS times, date('2025-06-02') AS day, duration('P1D') AS span, "
        "point({x: 1, y: 2}) AS point, 0.0 / 0 AS nan, vector([1, 2], 2, INTEGER) AS vector"
    )
    arguments = ("query", query, "-p", f"id={story.ids['Graz']}")
    (row,) = run(*arguments, "--json")
    assert [each.get("name") or each["predicate"] for each in row["path"]] == ["user", "lives_in", "Graz"]
    assert "embedding" not in row.pop("path")[1] | row.pop("map")
    assert row == {
        "times": ["2025-06-02T12:00:00+02:00"],
        "day": "2025-06-02",
        "span": "P1D",
        "point": {"srid": 7203, "coordinates": [1.0, 2.0]},
        "nan": "NaN",
        "vector": [1, 2],
    }
    for out in (run(*arguments), run(*arguments, "--csv")):
        assert "2025-06-02T12:00:00+02:00" in out
        assert "embedding" not in out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["curent_facts"], "Did you mean current_facts?"),
        (["no such/file.cypher"], "nor a file"),
        ([""], "lists the library"),
        (["timeline", "-p", "subject=Ana"], "needs --param predicate="),
        (["fading", "-p", "blow=1"], "It takes: namespace, below, limit"),
        (["fading", "-p", "limit=0.5"], "limit must be a whole number"),
        (["fading", "-p", "below=NaN"], "below must be a number"),
        (["fading", "-p", "limit"], "KEY=VALUE"),
        (["facts_as_of", "-p", "as_of=yesterday"], "as_of must be"),
        (["totals", "--csv", "--json"], "not both"),
        (["RETURN $x AS x"], "--param KEY=VALUE"),
        (["MATCH (n RETURN n"], "Invalid input 'RETURN'"),
        (["CALL graphmem.missing() YIELD x RETURN x"], "graphmem server plugin"),
    ],
)
def test_a_mistake_is_named(run, arguments, cause):
    assert cause in run("query", *arguments, code=2)
