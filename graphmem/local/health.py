"""Whether a server's database works. Neo4j goes on listening after its database has failed."""

from graphmem.local.address import Address
from graphmem.local.store_files import DATABASE

_PATIENCE_SECONDS = 5.0


def ask(address: Address, seconds: float) -> None:
    """Run a query, and raise the driver's error if that fails."""
    import neo4j

    with (
        neo4j.GraphDatabase.driver(
            address.uri,
            auth=(address.username, address.password),
            telemetry_disabled=True,
            connection_acquisition_timeout=seconds,
        ) as driver,
        driver.session(database=DATABASE) as session,
    ):
        session.run("RETURN 1").consume()


def is_database_down(error: BaseException | None) -> bool:
    """Whether it is the driver's error for a database that only a restart brings back."""
    code = getattr(error, "code", None) or ""
    return code.endswith(("DatabaseError.Transaction.TransactionStartFailed", "General.DatabaseUnavailable"))


def problem(address: Address) -> str | None:
    """What Neo4j says if its database is down. A server that is only slow to answer has no problem."""
    from neo4j.exceptions import DriverError, Neo4jError

    try:
        ask(address, _PATIENCE_SECONDS)
    except (DriverError, Neo4jError) as error:
        if isinstance(error, Neo4jError) and is_database_down(error):
            return error.message
    return None
