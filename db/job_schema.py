"""The table of jobs. A change here needs a migration in db/migrations/versions."""

import time
from typing import Any, Literal

from sqlalchemy import ForeignKey, String
from sqlalchemy.orm import Mapped, mapped_column

from db.base import Base
from db.dialects import JsonText
from db.schema import generate_uid

# A job is "stopped" if it was cancelled, or if its process died.
JobStatus = Literal["running", "done", "failed", "stopped"]


class Job(Base):
    """The latest job with its key. `seqlab.services.jobs` runs jobs."""

    __tablename__ = "jobs"

    key: Mapped[str] = mapped_column(unique=True)  # jobs with equal keys never run together
    uid: Mapped[str] = mapped_column(unique=True, default=generate_uid)  # identifies one run
    project_id: Mapped[int | None] = mapped_column(ForeignKey("projects.id", ondelete="CASCADE"))
    language: Mapped[str]  # the language of `error_message`
    config: Mapped[dict[str, Any]] = mapped_column(JsonText)  # the job's input
    details: Mapped[dict[str, Any] | None] = mapped_column(JsonText)  # its intermediate results
    progress: Mapped[float] = mapped_column(default=0.0)  # from 0 to 1
    reported_status: Mapped[JobStatus] = mapped_column(String, default="running")
    error_message: Mapped[str] = mapped_column(default="")  # empty for an unexpected exception
    cancel_requested: Mapped[bool] = mapped_column(default=False)
    heartbeat_at: Mapped[float] = mapped_column(default=time.time)  # in Unix time
    heartbeat_timeout: Mapped[float]  # in seconds

    @property
    def status(self) -> JobStatus:
        """The reported status, or "stopped" if the heartbeat of a running job has timed out."""
        has_timed_out = time.time() - self.heartbeat_at >= self.heartbeat_timeout
        if self.reported_status == "running" and has_timed_out:
            return "stopped"
        return self.reported_status

    @property
    def is_running(self) -> bool:
        """Whether a live process is running the job."""
        return self.status == "running"
