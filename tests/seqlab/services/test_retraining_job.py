import pytest

from db.jobs import get_latest_job
from seqlab.services import retraining_job
from tests.support.jobs import TIMEOUT_SECONDS, wait_for_job
from tests.support.projects import SHOP_ANNOTATION, predict_shop_text


@pytest.mark.parametrize("in_subprocess", [False, True])
def test_a_background_retraining_activates_its_version(
    driver, database, project_model, monkeypatch, in_subprocess
):
    # On a busy machine, a low-priority process can be slow to send its first heartbeat.
    monkeypatch.setattr(retraining_job, "HEARTBEAT_TIMEOUT_SECONDS", TIMEOUT_SECONDS)
    driver.save_annotation(SHOP_ANNOTATION)
    retraining_job.start_retraining(project_model, with_corpus=False, in_subprocess=in_subprocess)
    assert wait_for_job(database, get_latest_job(database, driver.id).uid).status == "done"
    assert driver.reload_project().version == 2
    assert project_model.count_since_version() == 0
    assert predict_shop_text(project_model) == SHOP_ANNOTATION


def test_a_project_is_not_retrained_while_a_retraining_runs(driver, project_model, monkeypatch):
    def start_second_retraining(_model, _progress, *, with_corpus):
        assert retraining_job.run_retraining(driver.load_model(), with_corpus=with_corpus) is None
        return "version"

    monkeypatch.setattr(retraining_job, "retrain_project", start_second_retraining)
    assert retraining_job.run_retraining(project_model, with_corpus=False) == "version"
