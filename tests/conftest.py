"""Real Neo4j servers for the tests, and a memory with a clock of its own."""

import os
import re
import secrets
import shutil
import tempfile
import uuid
import zlib
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import neo4j
import numpy as np
import pytest
import trustme
from cryptography.hazmat.primitives import serialization as pem

from graphmem.embedding import models
from graphmem.local import Address, LocalServer
from graphmem.local.extensions import write_plugin
from graphmem.local.jars import Release
from graphmem.local.settings import NO_REPORTING

TESTS = Path(__file__).parent
OLDEST_LOCK = TESTS / "local" / "oldest-neo4j.lock"

# The servers are short-lived, and Java's optimising compiler would cost more than it saves.
JAVA_OPTIONS = "-XX:TieredStopAtLevel=1"
# Planning a statement costs a hundred times what running it on a test's data does, so each is planned seldom.
FEW_PLANS = {
    "dbms.cypher.statistics_divergence_threshold": "0.98",
    "internal.cypher.statistics_divergence_target": "0.97",
}
# These embed many texts and are not about what a text means. See `cheap_vectors`.
NOT_ABOUT_MEANING = (
    "ledger/test_recomputation.py",
    "ledger/test_schema.py",
    "ledger/test_state_machine.py",
    "search/test_plans.py",
    "store/test_namespaces.py",
    "transfer/test_dates.py",
    "writing/test_limits.py",
)
# The tests that use one of these fixtures run in one worker, so that its server is started once.
PRIVATE_SERVERS = ("own_server", "first_start", "oldest_server")

# scripts/test runs these in an environment of their own.
collect_ignore = [] if find_spec("torch") else ["with_torch"]


def pytest_configure(config):
    """The workers share one server. Its home is made, and cleared away, by the process that starts them."""
    if hasattr(config, "workerinput"):
        return
    home = os.environ["GRAPHMEM_TEST_RUN_HOME"] = tempfile.mkdtemp(prefix="graphmem-tests-")
    config.add_cleanup(lambda: (LocalServer(Path(home)).stop(), shutil.rmtree(home)))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file stays in one worker. The slow groups go first, so that both workers end together."""

    def private_server(item):
        return next((name for name in PRIVATE_SERVERS if name in item.fixturenames), None)

    def restarts(item):
        """Last in its group, since a restarted server has to plan every statement again."""
        return bool(private_server(item)) and (item.path.parent.name == "local" or "kill" in item.path.stem)

    for item in items:
        item.add_marker(
            pytest.mark.xdist_group(private_server(item) or f"{item.path.parent.name}.{item.path.stem}")
        )
    items.sort(key=lambda item: ((*PRIVATE_SERVERS, None).index(private_server(item)), restarts(item)))


class WordVectors:
    """Each word has a random vector, and a text has their sum."""

    def encode(self, texts, kind):
        vectors = np.array([sum(map(self.of, re.findall(r"\w+|\S", text.casefold()))) for text in texts])
        return (vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)).reshape(len(texts), 384)

    def reads_whole(self, text, kind):
        return True

    @staticmethod
    @cache
    def of(word):
        return np.random.default_rng(zlib.crc32(word.encode())).standard_normal(384, np.float32)


@pytest.fixture
def cheap_vectors(request, monkeypatch):
    """Word vectors under the default model's name and size, for this test's namespaces and this process.

    A database records one embedder, but compares vectors only within a namespace. So both share a server.
    """
    request.node.add_report_section("setup", "embedder", "WordVectors, which know nothing of meaning")
    real = models.SentenceTransformerEmbedder._encoder
    monkeypatch.setattr(
        models.SentenceTransformerEmbedder,
        "_encoder",
        lambda self: WordVectors() if self.name == models.DEFAULT_MODEL else real(self),
    )


@pytest.fixture(autouse=True)
def embedder_by_file(request):
    if request.path.relative_to(TESTS).as_posix().startswith(NOT_ABOUT_MEANING):
        request.getfixturevalue("cheap_vectors")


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
        for name in [name for name in os.environ if name.startswith(("NEO4J_", "GRAPHMEM_LLM_"))]:
            environment.delenv(name)
        environment.setenv("GRAPHMEM_HOME", str(home))
        environment.setenv("GRAPHMEM_JAVA_OPTIONS", JAVA_OPTIONS)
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
        yield local_server(Path(os.environ["GRAPHMEM_TEST_RUN_HOME"])).start()


def local_server(home, settings=FEW_PLANS, **options):
    home.mkdir(exist_ok=True)
    # In one step, since the other worker may be reading it.
    draft = home / f"neo4j.conf.{os.getpid()}"
    draft.write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
    draft.replace(home / "neo4j.conf")
    return LocalServer(home, **options)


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
    (folder / "graphmem.jar").chmod(0o644)  # Neo4j runs as another user there.
    box = Neo4jContainer(f"neo4j:{release.version}-community", password=password).with_exposed_ports(7474)
    # The image's entry point changes the owner of all in /var/lib/neo4j, and exits at a read-only mount.
    box.with_volume_mapping(str(folder / "graphmem.jar"), "/plugins/graphmem.jar")
    for name, value in NO_REPORTING.items():
        box.with_env("NEO4J_" + name.replace("_", "__").replace(".", "_"), value)
    with box:
        browser_url = f"http://{box.get_container_host_ip()}:{box.get_exposed_port(7474)}/browser/"
        yield Address(box.get_connection_url(), "neo4j", password, browser_url)


@pytest.fixture(scope="session")
def own_server(tmp_path_factory):
    """A LocalServer that a test may kill, restart or wipe. Call `start()` for its current Address."""
    local = local_server(tmp_path_factory.mktemp("own") / "home with spaces")
    with running(local):
        yield local


@pytest.fixture(scope="session")
def authority():
    """It signs the oldest server's TLS certificate."""
    return trustme.CA()


@pytest.fixture(scope="session")
def oldest_server(tmp_path_factory, authority):
    """The Address of the oldest Neo4j that graphmem supports, without the plugin. It also accepts TLS."""
    home = tmp_path_factory.mktemp("oldest")
    certificate = authority.issue_cert("127.0.0.1")
    certificate.cert_chain_pems[0].write_to_path(home / "public.crt")
    key = pem.load_pem_private_key(certificate.private_key_pem.bytes(), None)
    (home / "private.key").write_bytes(
        key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption())
    )
    tls = {
        "server.bolt.tls_level": "OPTIONAL",
        "dbms.ssl.policy.bolt.enabled": "true",
        "dbms.ssl.policy.bolt.base_directory": home.as_posix(),
    }
    with running(local_server(home, FEW_PLANS | tls, lock=OLDEST_LOCK, plugin=False)) as address:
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
