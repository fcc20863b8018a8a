"""What Prometheus reads. No label names a tenant, so /metrics needs no key."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300)


class Metrics:
    def __init__(self) -> None:
        own = self.registry = CollectorRegistry()
        ProcessCollector(registry=own)
        self.requests = Counter("graphmem_requests", "Requests answered.", ["call", "status"], registry=own)
        self.seconds = Histogram(
            "graphmem_request_seconds", "Time to answer.", ["call"], buckets=_SECONDS, registry=own
        )
        self.in_flight = Gauge("graphmem_in_flight", "Open now.", ["kind"], registry=own)
        self.ticks = Counter("graphmem_ticks", "Ticks that this replica ran.", ["outcome"], registry=own)
