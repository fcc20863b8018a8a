"""Any release of graphmem, through calls that all of them have. GRAPHMEM_HOME names its server."""

import os
import resource
import time

from worker import serve


class Peer:
    def __init__(self, home):
        os.environ["GRAPHMEM_HOME"] = home
        self._memory = None

    def server(self, action):
        from graphmem.local import LocalServer

        if self._memory:
            self._memory.close()
            self._memory = None
        getattr(LocalServer(), action)()

    def seconds_to_start(self):
        start = time.perf_counter()
        self._connect()
        return time.perf_counter() - start

    def _connect(self):
        from graphmem import Memory

        self._memory = self._memory or Memory()

    def timed(self, namespace, call, argument, options=None):
        """Seconds on the clock and of this process's CPU. The first call pays for the imports too."""
        start, cpu = time.perf_counter(), time.process_time()
        self._connect()
        getattr(self._memory.for_namespace(namespace), call)(argument, **options or {})
        return time.perf_counter() - start, time.process_time() - cpu

    def peak_megabytes(self):
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


serve(Peer)
