"""The driver's errors: which of them pass, and what to tell the user of each."""

import ssl
from collections.abc import Iterator

from neo4j import exceptions

from graphmem.errors import ServerError, UnavailableError

# Met when another client deletes or creates what a statement was about to write.
_RACES = ("Statement.EntityNotFound", "Schema.EquivalentSchemaRuleAlreadyExists")


def is_passing(error: BaseException) -> bool:
    if isinstance(error, exceptions.Neo4jError):
        return error.is_retryable() or (error.code or "").endswith(_RACES)
    return isinstance(error, exceptions.DriverError) and error.is_retryable()


def explained(error: Exception, uri: str) -> ServerError:
    if isinstance(error, exceptions.AuthError):
        return ServerError(
            f"Neo4j at {uri} refused the username or password. "
            "Pass auth=(username, password), or set NEO4J_USERNAME and NEO4J_PASSWORD."
        )
    if isinstance(error, exceptions.ConnectionAcquisitionTimeoutError):
        return UnavailableError(
            f"Every connection to Neo4j at {uri} is busy, and none came free in time. "
            "Make fewer calls at once, or try again shortly."
        )
    if not isinstance(error, exceptions.Neo4jError):
        return UnavailableError(f"Cannot reach Neo4j at {uri}: {_why_unreachable(error, uri)}")
    if (error.code or "").endswith("Database.DatabaseNotFound"):
        return ServerError(f"Neo4j at {uri} answered: {error.message} Check database= or NEO4J_DATABASE.")
    kind = UnavailableError if is_passing(error) else ServerError
    return kind(f"Neo4j at {uri} answered: {error.message}")


def _why_unreachable(error: Exception, uri: str) -> str:
    scheme, _, security = uri.partition(":")[0].partition("+")
    causes = list(_causes(error))
    for cause in causes:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return (
                f"its TLS certificate was refused ({cause.verify_message}). Use a host name that is in the "
                "certificate, and set SSL_CERT_FILE to its authority's file. "
                f"{scheme}+ssc:// accepts any certificate."
            )
    # The driver does not export this class.
    names = {type(cause).__name__ for cause in causes}
    if "BoltSecurityError" in names:
        return f"the TLS handshake failed ({causes[-1]}). If the server has no TLS, use {scheme}://."
    advice = "Check the URI and that the server is running. For the local one, run `graphmem server start`."
    if not security and any("handshake" in str(cause) for cause in causes):
        advice = f"If the server requires TLS, use {scheme}+s://. {advice}"
    return f"{str(error).partition(chr(10))[0].rstrip('.:')}. {advice}"


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    """The error and all that led to it. The driver groups the failures of several addresses."""
    if error is not None:
        yield error
        for member in error.exceptions if isinstance(error, BaseExceptionGroup) else ():
            yield from _causes(member)
        yield from _causes(error.__cause__)
