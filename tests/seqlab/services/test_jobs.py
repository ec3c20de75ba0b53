import contextvars
import math
import subprocess
import time
from contextlib import closing
from unittest.mock import Mock

import pytest

from db import projects
from db.database import Database
from db.jobs import find_job, request_cancellation
from seqcore import i18n
from seqcore.errors import InputError
from seqlab.services import jobs
from tests.support.jobs import POLL_INTERVAL_SECONDS, TIMEOUT_SECONDS, wait_for_job

# Only Windows has these constants in `subprocess`.
CREATE_NO_WINDOW = 0x08000000
CREATE_NEW_PROCESS_GROUP = 0x00000200


def claim_job(database, key="test", *, heartbeat_timeout=TIMEOUT_SECONDS, **options):
    return jobs.claim_job(
        database, key, {"size": 3}, heartbeat_timeout=heartbeat_timeout, **options
    )


def report_progress_until_cancelled(context):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        context.report_progress(0.5)
        time.sleep(POLL_INTERVAL_SECONDS)


def test_another_connection_sees_a_job_and_cannot_claim_its_key(database, database_location):
    job = claim_job(database)

    def check_while_running(context):
        context.details = {"loss": [2.0]}
        context.report_progress(0.5)
        stored_job = wait_for_job(other_database, job.uid, lambda job: job.progress == 0.5)
        assert stored_job.is_running
        assert stored_job.config == {"size": 3}
        wait_for_job(other_database, job.uid, lambda job: job.details == {"loss": [2.0]})
        assert claim_job(other_database) is None
        assert claim_job(other_database, "another key")
        return "result"

    with closing(Database(database_location)) as other_database:
        assert jobs.run_job(database, job, check_while_running) == "result"
        assert find_job(other_database, key="test").status == "done"
        assert claim_job(other_database)


@pytest.mark.parametrize(
    ("error", "expected_message"),
    [(InputError("no corpus"), "no corpus"), (ZeroDivisionError("a bug"), "")],
)
def test_a_failed_job_stores_only_a_message_for_users(database, error, expected_message):
    def raise_error(_context):
        raise error

    with pytest.raises(type(error)):
        jobs.run_job(database, claim_job(database), raise_error)
    job = find_job(database, key="test")
    assert (job.status, job.error_message) == ("failed", expected_message)
    assert claim_job(database)


def test_a_job_without_a_heartbeat_is_stopped_and_frees_its_key(database):
    claim_job(database, heartbeat_timeout=0)
    assert find_job(database, key="test").status == "stopped"
    assert claim_job(database)


def test_a_cancelled_job_stops_when_it_reports_progress(database):
    job = claim_job(database)
    request_cancellation(database, job.uid)
    with pytest.raises(jobs.JobCancelledError):
        jobs.run_job(database, job, report_progress_until_cancelled)
    assert find_job(database, key="test").status == "stopped"


def test_a_job_that_has_reported_completion_is_not_cancelled(database):
    def cancel_while_saving(context):
        context.report_progress(1)
        request_cancellation(database, context.job.uid)
        time.sleep(3 * jobs.HEARTBEAT_INTERVAL_SECONDS)
        context.report_progress(1)

    jobs.run_job(database, claim_job(database), cancel_while_saving)
    assert find_job(database, key="test").status == "done"


def test_a_replaced_job_stops_without_changing_its_successor(database):
    timed_out_job = claim_job(database, heartbeat_timeout=0)
    successor = claim_job(database)
    with pytest.raises(jobs.JobCancelledError):
        jobs.run_job(database, timed_out_job, report_progress_until_cancelled)
    assert find_job(database, uid=successor.uid).is_running


def test_a_job_is_deleted_with_its_project(driver, database):
    claim_job(database, project_id=driver.id)
    projects.delete_project(database, driver.id)
    assert find_job(database, key="test") is None


def test_a_background_job_runs_in_the_language_of_its_claimant(database):
    def record_language(context):
        context.details = {"language": i18n.get_language()}

    chinese_context = contextvars.copy_context()
    chinese_context.run(i18n.language.set, "zh")
    job = chinese_context.run(claim_job, database)
    jobs.start_in_thread(database, job, record_language)
    assert wait_for_job(database, job.uid).details == {"language": "zh"}


def test_an_error_about_a_file_name_that_is_not_utf8_is_stored(database):
    def raise_error(_context):
        raise InputError("caf\udce9.txt: no sentences")

    with pytest.raises(InputError):
        jobs.run_job(database, claim_job(database), raise_error)
    assert find_job(database, key="test").error_message == "caf\ufffd.txt: no sentences"


def test_a_job_shares_no_console_on_windows(database, monkeypatch):
    job = claim_job(database)
    popen = Mock()
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "sys", Mock(platform="win32"))
        patch.setattr(subprocess, "Popen", popen)
        jobs.start_in_subprocess(database, job, report_progress_until_cancelled)
    options = popen.call_args.kwargs
    assert options["creationflags"] == CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP
    assert None not in (options["stdin"], options["stdout"], options["stderr"])


def test_the_traceback_of_a_job_reaches_the_server(tmp_path, capsys):
    with closing(Database(tmp_path)) as database:
        job = claim_job(database)
        jobs.start_in_subprocess(database, job, math.sqrt)
        assert wait_for_job(database, job.uid).status == "failed"
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while "TypeError: must be real number" not in capsys.readouterr().err:
        assert time.monotonic() < deadline
        time.sleep(POLL_INTERVAL_SECONDS)
