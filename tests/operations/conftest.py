import neo4j
import pytest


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
