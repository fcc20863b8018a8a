"""Every error that graphmem raises."""


class GraphMemError(Exception):
    """The root of the tree. Each message says what was wrong and what to do next."""


class InvalidInputError(GraphMemError, ValueError):
    """An argument, a file or a setting is wrong. Trying again unchanged will not help."""


class NotFoundError(GraphMemError, LookupError):
    """No memory or entity in this namespace has that id or name."""


class ConflictError(GraphMemError):
    """The call disagrees with what is stored: an id with other content, or another schema or policy."""


class HeldError(GraphMemError):
    """A legal hold forbids the erasure."""


class ExtractionError(GraphMemError):
    """The extractor failed. The text is stored, and adding it again reads it again."""


class EmbeddingError(GraphMemError):
    """The embedder failed, or is not the one that the database was written with."""


class ServerError(GraphMemError):
    """Neo4j could not be set up, started or used: a failed download, a wrong password, an old version."""


class UnavailableError(ServerError):
    """Neo4j did not answer in time. Trying again may help."""


class FormatError(GraphMemError):
    """A database or an export was written by a newer graphmem."""
