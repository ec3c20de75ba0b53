"""Retrain a project as a job, so that only one process at a time retrains it."""

import functools

from db import projects
from db.job_schema import Job
from db.schema import Version
from seqlab.services import jobs
from seqlab.services.project_model import ProjectModel
from seqlab.services.retraining import retrain_project

HEARTBEAT_TIMEOUT_SECONDS = 10.0
_SUBPROCESS_NICENESS = 10  # the server's requests take priority
_WITH_CORPUS_KEY = "with_corpus"  # stored in `Job.config`


def run_retraining(model: ProjectModel, *, with_corpus: bool) -> Version | None:
    """Retrain `model` in this thread. Return the new version, or None if a retraining is running.

    `with_corpus` is passed to `retrain_project`.
    """
    job = _claim_retraining(model, with_corpus=with_corpus)
    if job is None:
        return None
    return jobs.run_job(model.database, job, functools.partial(_retrain_model, model))


def start_retraining(model: ProjectModel, *, with_corpus: bool, in_subprocess: bool) -> None:
    """Retrain `model` in the background, unless a retraining is running.

    `with_corpus` is passed to `retrain_project`. With `in_subprocess`, the job takes seconds to
    start, but does not compete with the server's threads for the interpreter.
    """
    job = _claim_retraining(model, with_corpus=with_corpus)
    if job is None:
        return
    if in_subprocess:
        jobs.start_in_subprocess(
            model.database, job, _load_and_retrain_model, niceness=_SUBPROCESS_NICENESS
        )
    else:
        jobs.start_in_thread(model.database, job, functools.partial(_retrain_model, model))


def _claim_retraining(model: ProjectModel, *, with_corpus: bool) -> Job | None:
    return jobs.claim_job(
        model.database,
        f"retraining:{model.project_id}",
        {_WITH_CORPUS_KEY: with_corpus},
        heartbeat_timeout=HEARTBEAT_TIMEOUT_SECONDS,
        project_id=model.project_id,
    )


def _retrain_model(model: ProjectModel, context: jobs.JobContext) -> Version:
    with_corpus = context.job.config[_WITH_CORPUS_KEY]
    return retrain_project(model, context.report_progress, with_corpus=with_corpus)


def _load_and_retrain_model(context: jobs.JobContext) -> Version:
    if context.job.project_id is None:
        raise TypeError(f"expected the job {context.job.key!r} to have a project")
    project = projects.get_project(context.database, context.job.project_id)
    return _retrain_model(ProjectModel(context.database, project), context)
