"""The jar of procedures, for a server of one's own."""

import zipfile

from typer.testing import CliRunner

from graphmem.cli.server import app
from graphmem.errors import InvalidInputError
from graphmem.local.extensions import CYPHER

JAVA_21 = 65


def test_the_jar_holds_every_procedure_file_and_classes_for_java_21(tmp_path):
    CliRunner().invoke(app, ["plugin", str(tmp_path / "graphmem.jar")], catch_exceptions=False)
    assert [file.name for file in tmp_path.iterdir()] == ["graphmem.jar"]
    with zipfile.ZipFile(tmp_path / "graphmem.jar") as jar:
        packed = {name: jar.read(name) for name in jar.namelist() if name.endswith(".cypher")}
        assert jar.read("graphmem/Procedures.class")[7] == JAVA_21
    files = (CYPHER / "procedures").glob("*.cypher")
    assert packed == {f"graphmem/{file.name}": file.read_bytes() for file in files}


def test_a_place_that_cannot_hold_the_jar_is_named(tmp_path):
    for place in (tmp_path, tmp_path / "no such folder" / "graphmem.jar"):
        error = CliRunner().invoke(app, ["plugin", str(place)]).exception
        assert isinstance(error, InvalidInputError)
        assert str(place) in str(error)
    assert list(tmp_path.iterdir()) == []


def test_the_shared_server_offers_every_procedure(cypher):
    rows = cypher("SHOW PROCEDURES YIELD name, mode WHERE name STARTS WITH 'graphmem.'")
    assert {row["name"].removeprefix("graphmem."): row["mode"] for row in rows} == {
        "decay": "WRITE",
        "archive": "WRITE",
        "facts": "READ",
        "facts_known_at": "READ",
        "history": "READ",
        "neighbourhood": "READ",
    }
