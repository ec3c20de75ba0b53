import contextvars

import pytest

import seqcore
from db.job_schema import Job
from db.jobs import request_cancellation
from seqcore import i18n
from seqcore.models import loading
from seqcore.training.from_files import TrainingConfig
from seqcore.training.from_teacher import DistillationConfig
from seqlab.services import corpus_training
from tests.support.distillation import RAW_TEXT
from tests.support.jobs import wait_for_job

# Each job starts a process, so only one test runs on both engines.
sqlite_only = pytest.mark.parametrize("database_location", ["sqlite"], indirect=True)


@pytest.fixture
def config(inputs, tmp_path, monkeypatch):
    monkeypatch.setenv("SEQLAB_DATA", str(tmp_path))
    gold_path = str(inputs / "tagged.conllu")
    output_directory = str(loading.get_custom_models_directory() / "custom")
    return TrainingConfig("crf", "upos", gold_path, output_directory, dev_path=gold_path)


def wait_for_training(database, *condition):
    return wait_for_job(database, corpus_training.find_training_job(database).uid, *condition)


def count_epochs(job):
    metadata = corpus_training.read_metadata(job)
    return len(metadata.curves["loss"]) if metadata else 0


def test_a_job_trains_on_an_upload_and_saves_a_named_model(database, config, inputs):
    upload_path = corpus_training.get_job_directory() / "train" / "upload.conllu"
    config.train_path = str(upload_path)
    uploads = {upload_path: (inputs / "tagged.conllu").read_bytes()}
    corpus_training.start_training(database, config, uploads)
    job = wait_for_training(database)
    assert job.status == "done"
    assert count_epochs(job) == 20
    assert corpus_training.read_config(job) == config
    assert "my:custom" in loading.list_models()
    assert seqcore.load("my:custom").tag([["图书馆"]]) == [["NOUN"]]


@sqlite_only
@pytest.mark.parametrize(
    ("language", "expected_text"), [("en", "expected epochs to be an integer"), ("zh", "整数")]
)
def test_a_failed_job_has_a_message_in_the_users_language(
    database, config, language, expected_text
):
    config.settings = {"epochs": "many"}
    user_context = contextvars.copy_context()
    user_context.run(i18n.language.set, language)
    user_context.run(corpus_training.start_training, database, config)
    job = wait_for_training(database)
    assert job.status == "failed"
    assert expected_text in job.error_message


@sqlite_only
def test_a_cancelled_job_saves_no_model_and_resumes_from_its_checkpoint(database, config):
    config.algorithm = "gru"
    config.settings = {"epochs": 1000, "patience": 1000}
    corpus_training.start_training(database, config)
    with pytest.raises(seqcore.InputError, match="another model"):
        corpus_training.start_training(database, config)

    running_job = wait_for_training(
        database, lambda job: count_epochs(job) > 1 or not job.is_running
    )
    request_cancellation(database, running_job.uid)
    stopped_job = wait_for_training(database)
    assert stopped_job.status == "stopped"
    assert "my:custom" not in loading.list_models()
    assert (corpus_training.get_job_directory() / "checkpoint").exists()

    corpus_training.resume_training(database, stopped_job)
    resumed_job = wait_for_training(database, lambda job: job.details or not job.is_running)
    request_cancellation(database, resumed_job.uid)
    assert resumed_job.uid != stopped_job.uid
    assert count_epochs(resumed_job) >= count_epochs(stopped_job)
    assert wait_for_training(database).status == "stopped"


def test_a_stored_config_is_read_by_its_stored_keys():
    stored_config = {
        "algorithm": "crf",
        "task": "seg",
        "train_path": "train.txt",
        "output_directory": "model",
        "dev_path": "dev.txt",
        "lexicon": "none",
        "settings": {"epochs": 2},
        "format": "text",
        "encoding": "gbk",
        "join_affixes": True,
    }
    expected = TrainingConfig(*stored_config.values())
    assert corpus_training.read_config(Job(config=stored_config)) == expected


@sqlite_only
def test_a_cancelled_distillation_resumes_with_its_stored_labels(database, config, tmp_path):
    raw_path = corpus_training.get_upload_path("raw", "../生 文本.txt")
    assert corpus_training.remove_upload_directories(f"{raw_path}: cause") == "生_文本.txt: cause"
    distillation = DistillationConfig("zh-upos", str(raw_path))
    config.settings = {"epochs": 1000}  # the student trains for long enough to be cancelled
    corpus_training.start_training(database, config, {raw_path: RAW_TEXT.encode()}, distillation)
    running_job = wait_for_training(
        database, lambda job: corpus_training.read_stage(job) == "student" or not job.is_running
    )
    request_cancellation(database, running_job.uid)
    stopped_job = wait_for_training(database)
    assert stopped_job.status == "stopped"
    (chunk_path,) = (tmp_path / "labels").iterdir()
    modified_at = chunk_path.stat().st_mtime_ns

    stopped_job.config["settings"] = {"epochs": 2}
    corpus_training.resume_training(database, stopped_job)
    comparison = corpus_training.read_comparison(wait_for_training(database))
    assert comparison.reports.keys() == {"baseline", "student", "teacher"}
    assert comparison.sentence_count == 3
    assert chunk_path.stat().st_mtime_ns == modified_at
    assert loading.list_models()["my:custom"].training_data["model_labelled"]["sentences"] == 12
