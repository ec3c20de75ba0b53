"""Run a write in a child process that is killed, or whose disk fills up, at a chosen step.

A step is one operation on a path under the watched directory (create, link, rename, delete or
chmod), or one write, flush or fsync after the first such operation.
"""

import errno
import io
import os
import resource
import signal
import sys
import traceback
import warnings
from pathlib import Path

SIGKILL = "SIGKILL"
FULL_DISK = "full disk"
FAULTS = (SIGKILL, FULL_DISK)

_ALLOCATING_EVENTS = {"open", "os.mkdir", "os.link", "os.rename"}
_OTHER_EVENTS = {"os.remove", "os.rmdir", "os.chmod"}
_WRITE_METHODS = {"write", "writelines", "flush"}
_FREE_BYTES = 5  # of each file on a full disk, so that a write is cut short
_CRASH_STATUS = 255


def read_tree(directory):
    """Return the content of each file under `directory`, by relative path."""
    paths = (path for path in directory.rglob("*") if path.is_file())
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in paths}


class _FaultInjector:
    """Counts the steps under `directory`, and causes `fault` before the step `fault_step`."""

    def __init__(self, directory, fault, fault_step):
        self.directory = directory
        self.fault = fault
        self.fault_step = fault_step
        self.step_count = 0
        self.is_disk_full = False

    def on_audit_event(self, event, arguments):
        if self._is_step(event, arguments):
            sys.setprofile(self.on_call)
            self._start_step()
            if self.is_disk_full and event in _ALLOCATING_EVENTS:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(arguments[0]))

    def on_call(self, _frame, event, function):
        if event != "c_call":
            return
        is_file = isinstance(function.__self__, io.BufferedWriter | io.BufferedRandom)
        if function is os.fsync or (is_file and function.__name__ in _WRITE_METHODS):
            self._start_step()

    def _is_step(self, event, arguments):
        if event not in _ALLOCATING_EVENTS | _OTHER_EVENTS or isinstance(arguments[0], int):
            return False
        if event in {"os.remove", "os.rmdir"} and arguments[1] != -1:
            return self.step_count > 0  # `rmtree` passes a name and a directory descriptor
        path = Path(os.fsdecode(arguments[0])).absolute()
        if not path.is_relative_to(self.directory):
            return False
        if event == "open":
            return bool(arguments[2] & os.O_CREAT)
        return path.exists() != (event == "os.mkdir")  # the other calls change nothing

    def _start_step(self):
        if self.step_count == self.fault_step:
            if self.fault == SIGKILL:
                os.kill(os.getpid(), signal.SIGKILL)
            self.is_disk_full = True
            resource.setrlimit(resource.RLIMIT_FSIZE, (_FREE_BYTES, _FREE_BYTES))
        self.step_count += 1


def count_steps(write, directory):
    """Call `write` in a child process, and return the number of its steps under `directory`."""
    injector = _FaultInjector(directory, None, None)

    def write_and_count():
        write()
        return injector.step_count

    return _run_in_child(write_and_count, injector)


def inject_fault(write, directory, fault, step):
    """Call `write` in a child process, with `fault` from `step` on. Return whether it succeeded.

    `write` reports a failure by `OSError`, or by returning a nonzero exit status.
    """

    def write_and_get_status():
        try:
            return write() or 0
        except OSError:
            return 1

    status = _run_in_child(write_and_get_status, _FaultInjector(directory, fault, step))
    assert (status == -signal.SIGKILL) == (fault == SIGKILL)
    return status == 0


def _run_in_child(function, injector):
    """Return the exit status of a child process that exits with the result of `function`."""
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # idle threads
        process_id = os.fork()
    if not process_id:
        status = _CRASH_STATUS
        try:
            sys.stdout = io.TextIOWrapper(io.BytesIO())
            sys.stderr = io.StringIO()
            sys.addaudithook(injector.on_audit_event)
            status = function()
        except BaseException:
            traceback.print_exc(file=sys.__stderr__)
        finally:
            os._exit(status)
    status = os.waitstatus_to_exitcode(os.waitpid(process_id, 0)[1])
    assert status != _CRASH_STATUS, "the write raised an unexpected exception"
    return status
