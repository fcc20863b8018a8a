"""`Keys`, and `graphmem keys`."""

import hashlib
import json

import pytest

from graphmem import ConflictError, InvalidInputError, Keys, NotFoundError
from graphmem.cli import main


@pytest.fixture
def cli(server, capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as exit:
            main(list(arguments))
        assert exit.value.code == 0
        return capsys.readouterr().out

    return run


def test_a_key_is_printed_once_and_only_its_hash_is_stored(cli, keys, cypher, namespace):
    options = ["-n", "acme/*", "-n", "handbook", "--name", namespace, "--read-only", "--expires", "90d"]
    made = json.loads(cli("keys", "create", *options, "--json"))
    key = keys.verify(made["key"])
    assert (key.namespaces, key.read_only) == (["acme/*", "handbook"], True)
    assert round((key.expires_at - key.created_at).total_seconds() / 86_400) == 90

    (row,) = cypher("MATCH (k:ApiKey {id: $id}) RETURN properties(k) AS stored", id=key.id)
    assert row["stored"]["hash"] == hashlib.sha256(made["key"].encode()).hexdigest()
    listed = cli("keys", "list") + cli("keys", "list", "--json")
    assert listed.count(namespace) == 2
    assert made["key"].rpartition("_")[2] not in listed + repr(row)

    assert json.loads(cli("keys", "revoke", namespace, "--json"))["revoked_at"]
    assert keys.verify(made["key"]) is None


def test_a_key_expires(server, clock):
    with Keys(clock=clock) as keys:
        made = keys.create(["acme"], expires_at="2026-01-02")
        assert keys.verify(made.key).name == made.id
        clock.set("2026-01-02")
        assert keys.verify(made.key) is None


@pytest.mark.parametrize(
    "arguments",
    [{"namespaces": each} for each in ("acme/*", [], [""], ["acme/*/notes"])]
    + [{"namespaces": ["acme"], "expires_at": each} for each in ("2020-01-01", "soon")],
)
def test_a_key_that_could_not_be_meant_is_refused(keys, arguments):
    with pytest.raises(InvalidInputError):
        keys.create(**arguments)


def test_a_name_that_two_keys_share_revokes_neither(keys, namespace):
    first, second = (keys.create(["acme"], name=namespace) for _ in range(2))
    with pytest.raises(ConflictError, match=second.id):
        keys.revoke(namespace)
    with pytest.raises(NotFoundError):
        keys.revoke(f"{namespace}-other")
    keys.revoke(first.key)
    assert (keys.verify(first.key), keys.verify(second.key).id) == (None, second.id)


def test_the_command_line_erases_a_person_across_namespaces(cli, memory):
    for name in ("/a", "/b", "-other"):
        memory.for_namespace(memory.namespace + name).add_fact("Zorba", "lives_in", "Graz")
    command = ["forget", "--entity", "Zorba", "--within", f"{memory.namespace}/*"]
    assert cli(*command, "--dry-run").count("Would erase 1 fact") == 2
    assert len(json.loads(cli(*command, "--json"))["namespaces"]) == 2
    assert memory.namespaces(prefix=memory.namespace) == [f"{memory.namespace}-other"]
