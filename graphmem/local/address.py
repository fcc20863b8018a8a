"""How the local server is reached: its ports on loopback, and its login."""

import random
import socket
import sys
from dataclasses import dataclass, field

LOOPBACK = "127.0.0.1"
USERNAME = "neo4j"

# Clear of Neo4j's usual ports, which a user's own server may want, and of outgoing connections' ports.
PORT_RANGE = range(20000, 32000)


@dataclass(frozen=True)
class Address:
    """What a driver or a browser needs to log in."""

    uri: str
    username: str
    password: str = field(repr=False)
    browser_url: str


@dataclass(frozen=True)
class Ports:
    bolt: int
    http: int

    def address(self, password: str) -> Address:
        return Address(f"bolt://{LOOPBACK}:{self.bolt}", USERNAME, password, self.browser_url)

    @property
    def browser_url(self) -> str:
        return f"http://{LOOPBACK}:{self.http}/browser/"


def choose_ports(previous: Ports | None) -> Ports:
    """Two free ports. Each stays what it was unless another program has taken it."""
    # A generator of our own: the caller may have seeded the global one, and relies on its sequence.
    others = (port for port in random.SystemRandom().sample(PORT_RANGE, 500) if _is_spare(port, previous))
    return Ports(
        bolt=previous.bolt if previous and is_free(previous.bolt) else next(others),
        http=previous.http if previous and is_free(previous.http) else next(others),
    )


def _is_spare(port: int, previous: Ports | None) -> bool:
    return (previous is None or port not in (previous.bolt, previous.http)) and is_free(port)


def is_free(port: int) -> bool:
    with socket.socket() as probe:
        if sys.platform != "win32":  # There the option would let us bind a port that is in use.
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((LOOPBACK, port))
            probe.listen()
        except OSError:
            return False
    return True
