"""What the tests of the local server share: a way to query it, and a network that records its callers."""

import os
import socketserver
import threading

import neo4j
import pytest


@pytest.fixture(scope="session")
def ask():
    """Runs a statement on the server at an Address, and returns its first column."""

    def run(address, query, /, **parameters):
        auth = (address.username, address.password)
        with (
            neo4j.GraphDatabase.driver(address.uri, auth=auth, telemetry_disabled=True) as driver,
            driver.session(notifications_min_severity="OFF") as session,
        ):
            return session.run(query, parameters).value()

    return run


class DeadEnd(socketserver.ThreadingTCPServer):
    """A proxy that notes each request and passes none on."""

    class Refusal(socketserver.StreamRequestHandler):
        def handle(self):
            self.server.requests.append(self.rfile.readline())
            self.wfile.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")

    def __init__(self):
        super().__init__(("127.0.0.1", 0), self.Refusal)
        self.requests = []

    def environment(self, **variables):
        """For a process whose every download would come here."""
        url = f"http://127.0.0.1:{self.server_address[1]}"
        kept = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        proxies = dict.fromkeys(["http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"], url)
        return kept | proxies | {name: str(value) for name, value in variables.items()}


@pytest.fixture(scope="module")
def no_network():
    with DeadEnd() as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        yield proxy
        proxy.shutdown()
