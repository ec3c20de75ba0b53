"""Queries on the jobs table, through which processes share the state of their jobs."""

import time
from typing import Any

from sqlalchemy import delete, select, update

from db.database import Database
from db.job_schema import Job, JobStatus


def find_job(database: Database, **filters: str) -> Job | None:
    """Return the job with the `key` or the `uid` in `filters`, or None."""
    with database.read() as session:
        return session.scalar(select(Job).filter_by(**filters))


def get_latest_job(database: Database, project_id: int) -> Job | None:
    """Return the newest job of the project `project_id`, or None if it has had none."""
    query = select(Job).filter_by(project_id=project_id).order_by(Job.id.desc()).limit(1)
    with database.read() as session:
        return session.scalar(query)


def replace_job(database: Database, job: Job) -> bool:
    """Store `job` in place of the job with its key. Return False if that job is still running."""
    with database.write() as session:
        previous_job = session.scalar(select(Job).filter_by(key=job.key))
        if previous_job and previous_job.is_running:
            return False
        session.execute(delete(Job).filter_by(key=job.key))
        session.add(job)
    return True


def record_heartbeat(
    database: Database, uid: str, progress: float, details: dict[str, Any] | None
) -> bool:
    """Store the time, `progress` and `details` of the job `uid`. None keeps the stored details.

    Return whether the job should continue: False if it was cancelled, replaced or deleted.
    """
    query = update(Job).filter_by(uid=uid).values(heartbeat_at=time.time(), progress=progress)
    if details is not None:
        query = query.values(details=details)
    with database.write() as session:
        return bool(session.scalar(query.returning(~Job.cancel_requested)))


def finish_job(
    database: Database,
    uid: str,
    status: JobStatus,
    *,
    error_message: str = "",
    details: dict[str, Any] | None = None,
) -> None:
    """Store the final `status`, `error_message` and `details` of the job `uid`."""
    query = update(Job).filter_by(uid=uid)
    query = query.values(reported_status=status, error_message=error_message, details=details)
    with database.write() as session:
        session.execute(query)


def request_cancellation(database: Database, uid: str) -> None:
    """Ask the job `uid` to stop. Its process reads the request with its next heartbeat."""
    with database.write() as session:
        session.execute(update(Job).filter_by(uid=uid).values(cancel_requested=True))
