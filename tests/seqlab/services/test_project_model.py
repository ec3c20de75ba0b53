import io

import pytest

from db import projects
from seqlab.services import archives, progress, retraining
from tests.support.projects import (
    OTHER_ANNOTATION,
    SHOP_ANNOTATION,
    ProjectDriver,
    predict_shop_text,
)


@pytest.mark.parametrize("is_retrained", [False, True])
def test_a_reverted_save_is_unlearned(driver, project_model, is_retrained):
    base_prediction = predict_shop_text(project_model)
    driver.save_annotation(OTHER_ANNOTATION, uid="first")
    driver.save_annotation(SHOP_ANNOTATION, uid="second")
    if is_retrained:
        retraining.retrain_project(project_model)
    assert predict_shop_text(project_model) == SHOP_ANNOTATION

    steps = [("second", OTHER_ANNOTATION, "corrected"), ("first", base_prediction, "new")]
    for uid, expected_prediction, expected_status in steps:
        assert driver.undo_step(uid) == [1]
        assert driver.list_sentences()[0][1] == expected_status
        assert predict_shop_text(project_model) == expected_prediction
        assert predict_shop_text(driver.load_model()) == expected_prediction
    assert progress.measure_progress(project_model).efforts == []


def test_a_large_accepted_import_is_learned_in_the_background(driver, project_model):
    project_model.get_learner()
    lines = ["青禾书店/PROPN 开/VERB 门了/X", *(f"第/X {i}/NUM 号/X" for i in range(40))]
    driver.import_text("\n".join(lines), accepted=True)
    assert predict_shop_text(project_model) == SHOP_ANNOTATION


def test_saves_are_learned_after_the_newest_corrections_are_deleted(
    driver, database, project_model, create_driver
):
    other_driver = create_driver("other", "zh", "upos")
    other_driver.import_text("一/X\n二/X\n三/X", accepted=True)
    retraining.activate_version(project_model, 0)
    archive = io.BytesIO(archives.create_archive(database, driver.project))
    projects.delete_project(database, other_driver.id)

    driver.save_annotation(SHOP_ANNOTATION)
    assert predict_shop_text(project_model) == SHOP_ANNOTATION
    assert predict_shop_text(driver.load_model()) == SHOP_ANNOTATION

    copy_driver = ProjectDriver(database, archives.restore_archive(database, archive, "", "copy"))
    first_sentence, _correction = copy_driver.search_rows()[0]
    copy_driver.save_annotation(OTHER_ANNOTATION, first_sentence.id)
    assert predict_shop_text(copy_driver.load_model()) == OTHER_ANNOTATION
