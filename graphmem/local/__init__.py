"""A private Neo4j server that graphmem downloads, starts and stops by itself."""

from graphmem.local.address import Address
from graphmem.local.downloads import setup
from graphmem.local.server import LocalServer, Status

__all__ = ["Address", "LocalServer", "Status", "setup"]
