"""Real Neo4j servers for the tests, and a memory with a clock of its own."""

import os
import secrets
import uuid
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

import neo4j
import pytest

from graphmem.local import Address, LocalServer
from graphmem.local.extensions import write_plugin
from graphmem.local.jars import Release
from graphmem.local.settings import NO_REPORTING

OLDEST_LOCK = Path(__file__).parent / "local" / "oldest-neo4j.lock"


class Clock:
    """A time that moves only when the test says so."""

    def __init__(self):
        self.now = datetime(2026, 1, 1, tzinfo=UTC)

    def __call__(self):
        return self.now

    def set(self, time):
        time = time if isinstance(time, datetime) else datetime.fromisoformat(str(time))
        self.now = time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)

    def advance(self, **duration):
        self.now += timedelta(**duration)


@pytest.fixture(scope="session", autouse=True)
def session_environment(tmp_path_factory):
    """Keeps every test away from the user's own home and server. The cache of downloads is shared."""
    home = tmp_path_factory.mktemp("default-home")
    with pytest.MonkeyPatch.context() as environment:
        for name in [name for name in os.environ if name.startswith("NEO4J_")]:
            environment.delenv(name)
        environment.setenv("GRAPHMEM_HOME", str(home))
        # The tests' servers are short-lived, and Java's optimising compiler would cost more than it saves.
        environment.setenv("GRAPHMEM_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1")
        yield environment
    LocalServer(home).stop()


@pytest.fixture(scope="session")
def server(session_environment, tmp_path_factory):
    """The Address of the Neo4j that most tests share. `Memory()` and the CLI find it in the environment."""
    with shared_server(tmp_path_factory.mktemp("server")) as address:
        session_environment.setenv("NEO4J_URI", address.uri)
        session_environment.setenv("NEO4J_USERNAME", address.username)
        session_environment.setenv("NEO4J_PASSWORD", address.password)
        yield address


@contextmanager
def shared_server(folder):
    if kept_home := os.environ.get("GRAPHMEM_TEST_HOME"):
        yield LocalServer(Path(kept_home)).start()
    elif docker_answers():
        with container(folder) as address:
            yield address
    else:
        with running(LocalServer(folder)) as address:
            yield address


@contextmanager
def running(local):
    try:
        yield local.start()
    finally:
        local.stop()


def docker_answers():
    import docker

    try:
        return docker.from_env(timeout=5).ping()
    except (docker.errors.DockerException, OSError):
        return False


@contextmanager
def container(folder):
    from testcontainers.community.neo4j import Neo4jContainer

    release, password = Release.read(), secrets.token_hex(16)
    write_plugin(folder / "graphmem.jar", release)
    box = Neo4jContainer(f"neo4j:{release.version}-community", password=password).with_exposed_ports(7474)
    box.with_volume_mapping(str(folder / "graphmem.jar"), "/var/lib/neo4j/plugins/graphmem.jar")
    for name, value in NO_REPORTING.items():
        box.with_env("NEO4J_" + name.replace("_", "__").replace(".", "_"), value)
    with box:
        browser_url = f"http://{box.get_container_host_ip()}:{box.get_exposed_port(7474)}/browser/"
        yield Address(box.get_connection_url(), "neo4j", password, browser_url)


@pytest.fixture(scope="session")
def own_server(tmp_path_factory):
    """A LocalServer that a test may kill, restart or wipe. Call `start()` for its current Address."""
    local = LocalServer(tmp_path_factory.mktemp("own") / "home with spaces")
    with running(local):
        yield local


@pytest.fixture(scope="session")
def oldest_server(tmp_path_factory):
    """The Address of the oldest Neo4j that graphmem supports, without the plugin."""
    with running(LocalServer(tmp_path_factory.mktemp("oldest"), lock=OLDEST_LOCK, plugin=False)) as address:
        yield address


@pytest.fixture
def namespace():
    return f"test-{uuid.uuid4().hex}"


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def memory(server, namespace, clock):
    from graphmem import Memory

    with Memory(namespace, clock=clock) as opened:
        yield opened


@pytest.fixture(scope="session")
def driver(server):
    auth = (server.username, server.password)
    with neo4j.GraphDatabase.driver(
        server.uri, auth=auth, telemetry_disabled=True, notifications_min_severity="OFF"
    ) as opened:
        yield opened


@pytest.fixture
def cypher(driver):
    """Runs a statement in an implicit transaction, as Browser does. Nodes and edges come back as they are."""

    def run(query, /, **parameters):
        with driver.session() as session:
            return [dict(record) for record in session.run(query, parameters)]

    return run


class ScriptedExtractor:
    """Gives exactly the claims that a test scripted for a text, so that the test is about the store."""

    def __init__(self):
        self.script = {}

    def say(self, text, *claims):
        from graphmem import Claim

        self.script[text] = tuple(Claim(**claim) for claim in claims)
        return text

    def extract(self, messages, context):
        from graphmem import Extraction

        return [Extraction(claims=self.script.get(message.text, ())) for message in messages]


@pytest.fixture
def script():
    return ScriptedExtractor()


@pytest.fixture
def scripted(server, namespace, clock, script):
    """A memory whose `add` reads what `script.say` set."""
    from graphmem import Memory

    with Memory(namespace, clock=clock, extractor=script) as opened:
        yield opened


@pytest.fixture
def stored_text(cypher):
    """Every property value of a namespace's nodes and edges, vectors aside, as one lower-case string."""

    def read(namespace):
        rows = cypher(
            "MATCH (n {namespace: $namespace}) RETURN n {.*, embedding: null} AS properties "
            "UNION ALL MATCH ({namespace: $namespace})-[r]->() RETURN r {.*, embedding: null} AS properties",
            namespace=namespace,
        )
        return repr([list(row["properties"].values()) for row in rows]).casefold()

    return read


class Database:
    """A whole database for one test, empty at the start."""

    def __init__(self, address):
        self.login = {"uri": address.uri, "auth": (address.username, address.password)}
        self.driver = neo4j.GraphDatabase.driver(
            **self.login, telemetry_disabled=True, notifications_min_severity="OFF"
        )

    def run(self, query, /, **parameters):
        return [dict(record) for record in self.driver.execute_query(query, parameters).records]

    def drop_schema(self):
        for kind, plural in (("CONSTRAINT", "CONSTRAINTS"), ("INDEX", "INDEXES")):
            for row in self.run(f"SHOW {plural} YIELD name WHERE name STARTS WITH 'graphmem_'"):
                self.run(f"DROP {kind} {row['name']}")


@pytest.fixture
def database(own_server):
    empty = Database(own_server.start())
    with empty.driver:
        empty.run("MATCH (n) DETACH DELETE n")
        yield empty
        empty.run("MATCH (n) DETACH DELETE n")
