"""Wait for jobs that run in another thread or process."""

import time

from db.jobs import find_job

TIMEOUT_SECONDS = 180  # a new process may have to compile kernels
POLL_INTERVAL_SECONDS = 0.05


def wait_for_job(database, uid, condition=lambda job: not job.is_running):
    """Return the job `uid` once it meets `condition`. By default, wait until it ends."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        job = find_job(database, uid=uid)
        if condition(job):
            return job
        time.sleep(POLL_INTERVAL_SECONDS)
    raise TimeoutError(f"the job {job.key!r} has the status {job.status!r}")
