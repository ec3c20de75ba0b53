"""The main module of the process that `jobs.start_in_subprocess` starts."""

import gc
import os
import pkgutil
import sys
from contextlib import suppress
from pathlib import Path

from db.database import Database
from db.jobs import find_job
from seqlab.services.jobs import JobContext, run_job

# Imports and corpora create millions of long-lived objects, which frequent collections would scan.
_GC_THRESHOLD = 200_000


def main(
    function_name: str, job_uid: str, niceness: str, sqlite_directory: str | None = None
) -> None:
    """Run the job `job_uid` with the function `function_name`, which is "module:function".

    `niceness` is added to the priority value of the process. Without `sqlite_directory`, the
    database is the one in SEQLAB_DATABASE.
    """
    gc.set_threshold(_GC_THRESHOLD)
    _lower_priority(int(niceness))

    def import_and_run(context: JobContext) -> None:
        # Importing can take many seconds, so it happens after the heartbeat has started.
        pkgutil.resolve_name(function_name)(context)

    database = Database(Path(sqlite_directory) if sqlite_directory else None)
    job = find_job(database, uid=job_uid)
    if job:
        run_job(database, job, import_and_run, exit_on_cancel=True)


def _lower_priority(niceness: int) -> None:
    if sys.platform == "win32":
        return
    new_niceness = os.nice(niceness)
    # Linux first divides the CPU between sessions, and this process has a session of its own.
    with suppress(OSError):
        Path("/proc/self/autogroup").write_text(str(new_niceness), encoding="ascii")


if __name__ == "__main__":
    main(*sys.argv[1:])
