"""Train or distil a new model, as a job that outlives the page and the server."""

import copy
import os
import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path, PurePath
from typing import Any

from db.database import Database
from db.job_schema import Job
from db.jobs import find_job, finish_job
from seqcore.errors import InputError
from seqcore.formats.files import replace_surrogates
from seqcore.i18n import _
from seqcore.models.metadata import ModelMetadata
from seqcore.models.options import Options
from seqcore.paths import get_data_directory
from seqcore.runtime.atomic_write import open_atomic
from seqcore.training.evaluation import Report
from seqcore.training.from_files import TrainingConfig
from seqcore.training.from_teacher import Comparison, DistillationConfig
from seqlab.services import jobs

HEARTBEAT_TIMEOUT_SECONDS = 30.0
_MAX_FILE_NAME_LENGTH = 80
# The optional keys of `Job.config`.
_DISTILLATION_KEY = "distillation"
_TEMPLATES_KEY = "templates"
# The keys of `Job.details`.
_METADATA_KEY = "metadata"
_STAGE_KEY = "stage"
_COMPARISON_KEY = "comparison"


def get_job_directory() -> Path:
    """Return the directory that holds the uploaded files and the checkpoint of the latest job."""
    return get_data_directory().absolute() / "job"


def get_upload_path(role: str, file_name: str) -> Path:
    """Return a safe path for the upload `file_name`, whose `role` is a word such as "dev".

    The path keeps the extension of `file_name`, which format detection reads.
    """
    safe_name = re.sub(r"[^\w.-]|^\.", "_", PurePath(file_name).name)[-_MAX_FILE_NAME_LENGTH:]
    return get_job_directory() / role / safe_name


def remove_upload_directories(message: str) -> str:
    """Return `message` with only the file name of each result of `get_upload_path`."""
    separator = re.escape(os.sep)
    directory = re.escape(replace_surrogates(str(get_job_directory())))
    return re.sub(rf"{directory}{separator}(?:\w+{separator})?", "", message)


def _get_job_key() -> str:
    # Servers that share a PostgreSQL database may have separate data directories.
    return replace_surrogates(f"corpus-training:{get_job_directory().resolve()}")


def find_training_job(database: Database) -> Job | None:
    """Return the latest training job, or None if there has been none."""
    return find_job(database, key=_get_job_key())


def start_training(
    database: Database,
    config: TrainingConfig,
    uploads: Mapping[Path, bytes] = frozendict(),
    distillation: DistillationConfig | None = None,
    *,
    templates: Sequence[str] = (),
) -> None:
    """Start training with `config`, or raise `InputError` if another training is running.

    With `distillation`, the model is a student. `uploads` has the content of each file that these
    name in `get_job_directory()`. They replace the files of the previous job. `templates` replace
    the default feature templates.
    """
    stored_config = _serialize_config(config)
    if templates:
        stored_config[_TEMPLATES_KEY] = list(templates)
    if distillation:
        stored_config[_DISTILLATION_KEY] = asdict(distillation)
    job = _claim_training(database, stored_config)
    if job is None:
        raise InputError(_("another model is being trained; wait for it, or cancel it"))
    try:
        shutil.rmtree(get_job_directory(), ignore_errors=True)
        get_job_directory().mkdir(parents=True, exist_ok=True)
        for path, content in uploads.items():
            with open_atomic(path) as file:  # a resumed job must not train on a truncated file
                file.write(content)
    except OSError as error:
        finish_job(database, job.uid, "failed", error_message=replace_surrogates(str(error)))
        raise
    jobs.start_in_subprocess(database, job, run_training_job)


def resume_training(database: Database, stopped_job: Job) -> None:
    """Run `stopped_job` again, unless it has been replaced.

    A network resumes at its checkpoint, and a teacher after its last stored chunk of labels.
    """
    if find_job(database, uid=stopped_job.uid) is None:
        return
    job = _claim_training(database, stopped_job.config)
    if job:
        jobs.start_in_subprocess(database, job, run_training_job)


def _claim_training(database: Database, stored_config: dict[str, Any]) -> Job | None:
    return jobs.claim_job(
        database, _get_job_key(), stored_config, heartbeat_timeout=HEARTBEAT_TIMEOUT_SECONDS
    )


def run_training_job(context: jobs.JobContext) -> None:
    """Train and save the model that the job of `context` describes."""

    def publish_detail(key: str, value: object) -> None:
        context.details = {**(context.details or {}), key: value}

    def publish_metadata(metadata: ModelMetadata) -> None:
        # Training goes on appending to the curves of the original.
        publish_detail(_METADATA_KEY, copy.deepcopy(metadata.to_json()))

    def publish_stage(stage: str) -> None:
        context.report_progress(0)
        publish_detail(_STAGE_KEY, stage)

    options = Options(
        templates=context.job.config.get(_TEMPLATES_KEY),
        progress=context.report_progress,
        on_epoch=publish_metadata,
        checkpoint=get_job_directory() / "checkpoint",
    )
    config = read_config(context.job)
    if _DISTILLATION_KEY not in context.job.config:
        config.run_training(options, curves=True)
        return
    distillation = DistillationConfig(**context.job.config[_DISTILLATION_KEY])
    comparison = distillation.run_distillation(config, options, on_stage=publish_stage, curves=True)
    reports = {
        role: {"scores": report.scores, "intervals": report.intervals}
        for role, report in comparison.reports.items()
    }
    publish_detail(_COMPARISON_KEY, {"reports": reports, "sentences": comparison.sentence_count})


def read_metadata(job: Job) -> ModelMetadata | None:
    """Return the metadata, with the curves, after the last epoch of `job`; or None before any."""
    stored = _get_detail(job, _METADATA_KEY)
    return ModelMetadata.from_json(stored) if stored else None


def read_stage(job: Job) -> str | None:
    """Return the key in `STAGE_TITLES` that the distillation `job` has reached, or None."""
    stage: str | None = _get_detail(job, _STAGE_KEY)
    return stage


def read_comparison(job: Job) -> Comparison | None:
    """Return the scores that `job` measured, or None unless it is a finished distillation."""
    stored = _get_detail(job, _COMPARISON_KEY)
    if not stored:
        return None
    reports = {role: Report(**fields) for role, fields in stored["reports"].items()}
    return Comparison(reports, stored["sentences"])


def _get_detail(job: Job, key: str) -> Any:
    return (job.details or {}).get(key)


# The keys in the next two functions are stored in `Job.config`. Never rename them.
def _serialize_config(config: TrainingConfig) -> dict[str, Any]:
    return {
        "algorithm": config.algorithm,
        "task": config.task,
        "train_path": config.train_path,
        "output_directory": config.output_directory,
        "dev_path": config.dev_path,
        "lexicon": config.lexicon,
        "settings": config.settings,
        "format": config.format,
        "encoding": config.encoding,
        "join_affixes": config.join_affixes,
    }


def read_config(job: Job) -> TrainingConfig:
    """Return the configuration that `job` was started with."""
    return TrainingConfig(
        algorithm=job.config["algorithm"],
        task=job.config["task"],
        train_path=job.config["train_path"],
        output_directory=job.config["output_directory"],
        dev_path=job.config["dev_path"],
        lexicon=job.config["lexicon"],
        settings=job.config["settings"],
        format=job.config["format"],
        encoding=job.config["encoding"],
        join_affixes=job.config["join_affixes"],
    )
