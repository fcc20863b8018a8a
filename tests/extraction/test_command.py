"""`graphmem extract`."""

import json

import pytest
import typer
from typer.testing import CliRunner

from graphmem.cli.extract import extract
from graphmem.errors import InvalidInputError


def run(*arguments, **options):
    app = typer.Typer()
    app.command()(extract)
    return CliRunner().invoke(app, arguments, catch_exceptions=False, **options).stdout


def test_it_shows_each_claim_on_a_line():
    lines = run("I moved to Graz in March.", "--at", "2025-06-18", "--speaker", "Ana").splitlines()
    assert lines[1].split()[:-1] == ["assert", "Ana", "lives_in", "Graz", "from", "2025-03-01"]
    assert 0.8 < float(lines[1].split()[-1]) <= 1


def test_it_reads_standard_input_and_prints_json():
    (claim,) = json.loads(run("-", "--json", input="Prefers tabs"))["claims"]
    assert (claim["predicate"], claim["object"], claim["span"]) == ("prefers", "tabs", [0, 12])


def test_it_says_when_there_is_nothing():
    assert run("Where do I live?").startswith("No claims.")


def test_it_names_a_bad_time():
    with pytest.raises(InvalidInputError, match="--at"):
        run("I live in Graz.", "--at", "soon")
