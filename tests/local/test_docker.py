"""docker/ keeps the promises of the local server. `.ci/run` also has Compose itself read the file."""

from pathlib import Path

import typer.main
import yaml

from graphmem.cli import app
from graphmem.local.jars import Release
from graphmem.local.settings import CONTENT_POLICY, NO_REPORTING, SHORT_LOGS

DOCKER = Path(__file__).parents[2] / "docker"
SERVICES = yaml.safe_load((DOCKER / "compose.yaml").read_text())["services"]


def test_the_image_is_the_release_that_the_plugin_is_built_for():
    assert f"FROM neo4j:{Release.read().version}-community" in (DOCKER / "Dockerfile").read_text()


def test_ports_are_published_on_loopback_only():
    published = [port for service in SERVICES.values() for port in service.get("ports", [])]
    assert [port.split(":")[0] for port in published] == ["127.0.0.1"] * 3


def test_reporting_and_logs_are_set_as_on_the_local_server():
    policy = {"dbms.security.http_static_content_security_policy_header": CONTENT_POLICY}
    for name, value in (NO_REPORTING | SHORT_LOGS | policy).items():
        assert SERVICES["neo4j"]["environment"]["NEO4J_" + name.replace("_", "__").replace(".", "_")] == value


def test_the_password_has_no_default():
    assert SERVICES["neo4j"]["environment"]["NEO4J_AUTH"].startswith("neo4j/${NEO4J_PASSWORD:?")
    for client in ("service", "maintain"):
        assert SERVICES[client]["environment"]["NEO4J_PASSWORD"].startswith("${NEO4J_PASSWORD:?")


def test_the_service_listens_where_it_is_published_and_checked():
    service = SERVICES["service"]
    name, *arguments = service["command"]
    options = typer.main.get_command(app).commands[name].make_context(name, arguments).params
    assert (name, options["host"]) == ("serve", "0.0.0.0")
    assert service["ports"][0].endswith(f":{options['port']}")
    assert f":{options['port']}/healthz" in service["healthcheck"]["test"][-1]


def test_only_one_container_ticks_unless_asked():
    assert [name for name, service in SERVICES.items() if "profiles" not in service] == ["neo4j", "service"]
