"""Run the server's requests one at a time, in the order of their arrival.

Python threads cannot compute in parallel. If many compete for the GIL, each query or file access
hands it to another thread, and all requests finish late.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

TIME_SLICE_SECONDS = 0.1


class _Request:
    def __init__(self) -> None:
        self.started = threading.Event()
        self.finished = threading.Event()
        self.deadline = 0.0  # the monotonic time at which the next request starts anyway


class RequestQueue:
    """A first-in, first-out queue. A slow request delays the next for only `time_slice`."""

    def __init__(self, time_slice: float = TIME_SLICE_SECONDS) -> None:
        self._time_slice = time_slice
        self._lock = threading.Lock()
        self._last_request: _Request | None = None

    @contextmanager
    def run_in_order(self) -> Iterator[None]:
        """Enter the block once the previous request has finished, or has used up its time slice."""
        request = _Request()
        with self._lock:
            previous = self._last_request
            self._last_request = request
        if previous:
            previous.started.wait()
            previous.finished.wait(previous.deadline - time.monotonic())
        request.deadline = time.monotonic() + self._time_slice
        request.started.set()
        try:
            yield
        finally:
            request.finished.set()


request_queue = RequestQueue()  # for the runs of pages, and for the editor's API
