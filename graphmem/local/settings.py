"""The local server's configuration, which is written anew at every start."""

import os
import re
from pathlib import Path

from graphmem.errors import InvalidInputError
from graphmem.local.address import LOOPBACK, Ports

# Without these Neo4j reports usage to its makers and announces itself on the local network.
NO_REPORTING = {
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
    "dbms.fleet_manager.enabled": "false",
    "server.fleet_discovery.enabled": "false",
}

# Only recovery reads the transaction logs, and they hold a copy of every text, erased or not.
SHORT_LOGS = {
    "db.tx_log.preallocate": "false",
    "db.tx_log.rotation.size": "16m",
    "db.tx_log.rotation.retention_policy": "keep_none",
    "db.checkpoint.interval.time": "5m",
}

# Browser loads analytics and fonts from outside hosts even with telemetry off, unless the page may not.
CONTENT_POLICY = (
    "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob: ws://127.0.0.1:* ws://localhost:*"
)


def heap() -> str:
    return _size("GRAPHMEM_HEAP", "2g")


def page_cache() -> str:
    return _size("GRAPHMEM_PAGE_CACHE", "512m")


def check() -> None:
    """Refuse a bad size before a running server is stopped for a start that would fail."""
    heap()
    page_cache()


def _size(variable: str, default: str) -> str:
    size = os.environ.get(variable) or default
    if not re.fullmatch(r"[1-9][0-9]*[mg]", size.lower()):
        raise InvalidInputError(f"{variable} is {size!r}. Give megabytes or gigabytes, such as 512m or 2g.")
    return size.lower()


def configuration(ports: Ports, own: Path) -> str:
    """The text of neo4j.conf. The user's `own` file adds to it, and cannot change what graphmem sets."""
    settings = {
        "server.default_listen_address": LOOPBACK,
        "server.default_advertised_address": LOOPBACK,
        "server.bolt.listen_address": f"{LOOPBACK}:{ports.bolt}",
        "server.bolt.advertised_address": f"{LOOPBACK}:{ports.bolt}",
        "server.http.listen_address": f"{LOOPBACK}:{ports.http}",
        "server.http.advertised_address": f"{LOOPBACK}:{ports.http}",
        "server.http.x_forward.enabled": "false",
        # Otherwise every stop waits ten seconds for network traffic that does not come.
        "internal.dbms.bolt.netty_server_shutdown_quiet_period_duration": "100ms",
        # Otherwise a statement is planned again for each order of size of the lists and texts it is given.
        "internal.cypher.use_parameter_size": "false",
        "db.lock.acquisition.timeout": "60s",
        "dbms.security.http_static_content_security_policy_header": CONTENT_POLICY,
        "browser.remote_content_hostname_whitelist": LOOPBACK,
        # Without autoComplete:false Browser also draws every ended fact between the nodes returned.
        "browser.post_connect_cmd": f"config {{autoComplete:false}}; style {ports.browser_url}graphmem.grass",
    }
    return _text(settings, _read(own))


def _read(file: Path) -> dict[str, str]:
    lines = map(str.strip, file.read_text("utf-8-sig").splitlines()) if file.exists() else ()
    pairs = (line.partition("=") for line in lines if line and not line.startswith("#"))
    return {name.strip(): value.strip() for name, _, value in pairs}


def offline_configuration() -> str:
    """For tools that open the store and serve nobody."""
    return _text({"server.bolt.enabled": "false", "server.http.enabled": "false"}, {})


def _text(settings: dict[str, str], own: dict[str, str]) -> str:
    always = {
        **NO_REPORTING,
        **SHORT_LOGS,
        "server.memory.pagecache.size": page_cache(),
        # An older release would refuse to start over the setting that turns off a feature it lacks.
        "server.config.strict_validation.enabled": "false",
    }
    lines = [f"{name}={value}\n" for name, value in (own | always | settings).items()]
    return "# graphmem rewrites this file at every start.\n" + "".join(lines)
