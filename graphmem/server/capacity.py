"""The most that the service takes on. Importing this loads no web framework."""

from dataclasses import dataclass

MEGABYTE = 1_000_000


@dataclass(frozen=True)
class Capacity:
    """Bodies are measured in bytes, and a text in characters. Open subscriptions are counted apart.

    `patience` is the seconds for which a client may stop sending its body, or reading its answer.
    """

    body: int = 4 * MEGABYTE
    upload: int = 256 * MEGABYTE
    text: int = 100_000
    requests: int = 128
    requests_per_key: int = 64
    patience: float = 20.0
