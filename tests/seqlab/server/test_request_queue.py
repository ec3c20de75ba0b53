import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from seqlab.server.request_queue import RequestQueue

TIMEOUT_SECONDS = 60


def test_requests_do_not_overlap():
    queue = RequestQueue(time_slice=TIMEOUT_SECONDS)
    events = []

    def run_request(index):
        with queue.run_in_order():
            events.append(index)
            time.sleep(0.002)
            events.append(index)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(run_request, range(20)))
    assert events[::2] == events[1::2]
    assert sorted(events[::2]) == list(range(20))


def test_a_blocked_request_does_not_block_the_later_ones():
    queue = RequestQueue(time_slice=0.01)
    finished = threading.Event()

    def run_request():
        with queue.run_in_order():
            finished.set()

    with queue.run_in_order():
        threading.Thread(target=run_request).start()
        assert finished.wait(TIMEOUT_SECONDS)


def test_a_failed_request_ends_its_time_slice():
    queue = RequestQueue(time_slice=TIMEOUT_SECONDS)
    with pytest.raises(ValueError, match="failed"), queue.run_in_order():
        raise ValueError("failed")
    start = time.monotonic()
    with queue.run_in_order():
        assert time.monotonic() - start < TIMEOUT_SECONDS / 2
