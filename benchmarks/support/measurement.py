"""Measure the time and the memory of calls and commands. Memory is read from Linux's /proc."""

import contextlib
import re
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import NamedTuple

import psutil

SEQLAB_COMMAND = [sys.executable, "-m", "seqlab"]
_POLL_SECONDS = 0.1


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def time_call(function, *arguments):
    """Return the seconds that `function(*arguments)` takes."""
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def read_megabytes(pid, field="VmHWM"):
    """Return a process's peak resident memory, or its current one if `field` is "VmRSS"."""
    match = re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(match[1]) * 1024 / 1e6 if match else 0


def reset_peak_memory(pid):
    Path(f"/proc/{pid}/clear_refs").write_text("5")


def measure_command(command, **popen_options):
    """Return the time of `command` with its start-up, and the sum of its processes' peak memory."""
    peaks_by_pid = {}
    finished = threading.Event()
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, **popen_options)

    def poll_memory():
        while not finished.wait(_POLL_SECONDS):
            with contextlib.suppress(psutil.Error, OSError):  # a process has just exited
                children = psutil.Process(process.pid).children(recursive=True)
                for pid in [process.pid, *(child.pid for child in children)]:
                    peaks_by_pid[pid] = max(peaks_by_pid.get(pid, 0), read_megabytes(pid))

    threading.Thread(target=poll_memory).start()
    status = process.wait()
    seconds = time.perf_counter() - start
    finished.set()
    assert status == 0, command
    return Cost(seconds, sum(peaks_by_pid.values()))
