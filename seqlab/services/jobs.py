"""Run long tasks as jobs, whose state every process can read from the database.

A caller claims a job by its key, and then runs it with `run_job`, `start_in_thread` or
`start_in_subprocess`. While the job runs, a heartbeat thread stores its progress and reads
cancellation requests. If its process dies, the heartbeat times out, which frees the key.
"""

import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from db import jobs as job_table
from db.database import URL_VARIABLE, Database, StorageError
from db.job_schema import Job, JobStatus
from seqcore import i18n
from seqcore.errors import InputError
from seqcore.formats.files import replace_surrogates
from seqcore.i18n import _
from seqlab.services.subprocesses import create_environment

HEARTBEAT_INTERVAL_SECONDS = 0.3
_WORKER_MODULE = "seqlab.services.job_worker"
# CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP. Windows has no sessions, and ends each process of a
# console that closes, so a detached process gets a hidden console of its own.
_WINDOWS_DETACH_FLAGS = 0x08000000 | 0x00000200

type JobFunction[T] = Callable[[JobContext], T]


class JobCancelledError(InputError):
    """Raised in a job that was cancelled, or whose row was replaced or deleted."""


class JobContext:
    """The argument of a job's function: its input, and the means to report its state."""

    def __init__(self, database: Database, job: Job) -> None:
        self.database = database
        self.job = job
        self.progress = 0.0
        # To publish intermediate results, assign a new dict. The heartbeat thread reads it, so do
        # not change it afterward.
        self.details: dict[str, Any] | None = None
        self.is_cancelled = False

    def report_progress(self, fraction: float) -> None:
        """Record that `fraction` of the work is done, or raise `JobCancelledError`.

        A job that has reported 1 is no longer cancelled, so that it can store its result whole.
        """
        if self.is_cancelled:
            raise JobCancelledError(_("the job was cancelled"))
        self.progress = float(fraction)


def claim_job(
    database: Database,
    key: str,
    config: dict[str, Any],
    *,
    heartbeat_timeout: float,
    project_id: int | None = None,
) -> Job | None:
    """Store and return a new job, or return None if a job with `key` is running.

    `config` is the job's input, as JSON values. The job counts as stopped after
    `heartbeat_timeout` seconds without a heartbeat. It is deleted with the project `project_id`.
    Its error message will be in the caller's language.
    """
    job = Job(
        key=key,
        config=config,
        heartbeat_timeout=heartbeat_timeout,
        project_id=project_id,
        language=i18n.get_language(),
    )
    return job if job_table.replace_job(database, job) else None


def run_job[T](
    database: Database, job: Job, function: JobFunction[T], *, exit_on_cancel: bool = False
) -> T:
    """Run the claimed `job` in this thread, and return the result of `function`.

    An exception is recorded in the job, and raised again. A cancellation takes effect when
    `function` next reports progress, or with `exit_on_cancel`, at once by ending the process.
    """
    context = JobContext(database, job)
    finished = threading.Event()
    heartbeat_thread = threading.Thread(
        target=_send_heartbeats, args=(context, finished, exit_on_cancel), daemon=True
    )
    heartbeat_thread.start()
    language_token = i18n.language.set(job.language)
    try:
        result = function(context)
    except JobCancelledError:
        _record_outcome(context, "stopped")
        raise
    except BaseException as error:
        # The text of any other exception is for programmers, who have its traceback.
        is_user_error = isinstance(error, InputError | OSError)
        _record_outcome(context, "failed", str(error) if is_user_error else "")
        raise
    else:
        _record_outcome(context, "done")
        return result
    finally:
        finished.set()
        i18n.language.reset(language_token)


def start_in_thread(database: Database, job: Job, function: JobFunction[object]) -> None:
    """Run `function` for the claimed `job` in a background thread, which ends with this process."""
    threading.Thread(target=run_job, args=(database, job, function), daemon=True).start()


def start_in_subprocess(
    database: Database,
    job: Job,
    function: JobFunction[object],
    *,
    niceness: int = 0,
) -> None:
    """Run the module-level `function` for the claimed `job` in a new process.

    The process outlives the terminal and the process group of this one. A positive `niceness`
    lowers its scheduling priority.
    """
    function_name = f"{function.__module__}:{function.__name__}"
    command = [sys.executable, "-P", "-m", _WORKER_MODULE, function_name, job.uid, str(niceness)]
    thread_count = max((os.process_cpu_count() or 1) - 1, 1)  # leaves one core for the server
    environment = create_environment() | {"OMP_NUM_THREADS": str(thread_count)}
    if isinstance(database.location, Path):
        command.append(str(database.location))
    else:
        # A URL may contain a password, and other users can read a command line.
        environment[URL_VARIABLE] = database.location
    # Writing to a closed terminal fails, so the process writes to a file.
    output_file = tempfile.TemporaryFile()  # noqa: SIM115  # `_relay_output` closes it
    process = subprocess.Popen(  # noqa: S603  # no argument is user input
        command,
        stdin=subprocess.DEVNULL,
        stdout=output_file,
        stderr=output_file,
        env=environment,
        start_new_session=True,
        creationflags=_WINDOWS_DETACH_FLAGS if sys.platform == "win32" else 0,
    )
    threading.Thread(target=_relay_output, args=(process, output_file), daemon=True).start()


def _relay_output(process: subprocess.Popen[bytes], output_file: IO[bytes]) -> None:
    """Wait until `process` ends, then copy its `output_file` to standard error."""
    with output_file:
        process.wait()  # also prevents a zombie process
        output_file.seek(0)
        output = output_file.read().decode(errors="replace")
    if output:
        print(output, end="", file=sys.stderr, flush=True)


def _send_heartbeats(context: JobContext, finished: threading.Event, exit_on_cancel: bool) -> None:
    stored_details = None
    while not finished.wait(HEARTBEAT_INTERVAL_SECONDS):
        details = context.details
        new_details = None if details is stored_details else details
        try:
            should_continue = job_table.record_heartbeat(
                context.database, context.job.uid, context.progress, new_details
            )
        except StorageError:
            continue  # the next heartbeat may succeed
        stored_details = details
        if not should_continue and context.progress < 1:
            context.is_cancelled = True
            if exit_on_cancel:
                _record_outcome(context, "stopped")
                os._exit(0)


def _record_outcome(context: JobContext, status: JobStatus, error_message: str = "") -> None:
    # If this write fails, the heartbeat times out and the job counts as stopped.
    with suppress(StorageError):
        job_table.finish_job(
            context.database,
            context.job.uid,
            status,
            error_message=replace_surrogates(error_message),
            details=context.details,
        )
