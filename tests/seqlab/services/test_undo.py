import io

import pytest

from db import sentences, steps
from seqcore import InputError
from seqlab.services import archives, retraining
from tests.support.projects import (
    OTHER_ANNOTATION,
    SHOP_ANNOTATION,
    SHOP_TEXT,
    ProjectDriver,
    predict_shop_text,
)


def test_an_undo_does_not_learn_a_sentence_that_a_rollback_excluded(driver, project_model):
    driver.save_annotation(SHOP_ANNOTATION)
    driver.join_sentences(1)
    driver.undo_step("join")
    driver.save_annotation(OTHER_ANNOTATION, uid="second")
    retraining.activate_version(project_model, 0)
    driver.undo_step("second")
    assert project_model.wait_until_synchronized().learner.get_learned_texts() == set()


def test_undoing_a_join_restores_the_saved_and_the_waiting_sentence(driver, project_model):
    driver.save_annotation(SHOP_ANNOTATION)
    original_sentences = driver.list_sentences()
    driver.join_sentences(1)
    joined, correction = driver.search_rows()[0]
    assert (joined.text, joined.status) == (f"{SHOP_TEXT}提示：关门", "new")
    assert correction.annotation == [list(word) for word in SHOP_ANNOTATION]

    assert driver.undo_step("join") == [1, 2]
    assert driver.list_sentences() == original_sentences
    assert predict_shop_text(project_model) == SHOP_ANNOTATION


def test_undoing_a_split_restores_a_sentence_without_words(driver):
    driver.import_text("一二三。")
    driver.split_sentence(1, 2)
    assert driver.undo_step("split") == [1]
    assert driver.list_sentences() == [("一二三。", "new")]


def test_a_restored_sentence_is_learned_after_a_retraining_without_it(driver, project_model):
    driver.save_annotation(OTHER_ANNOTATION, uid="first")
    driver.save_annotation(SHOP_ANNOTATION, uid="second")
    driver.split_sentence(1, 4)
    retraining.retrain_project(project_model)
    for uid, expected in [("split", SHOP_ANNOTATION), ("second", OTHER_ANNOTATION)]:
        driver.undo_step(uid)
        for model in (project_model, driver.load_model()):
            assert predict_shop_text(model) == expected
            assert model.get_learner().get_learned_texts() == {SHOP_TEXT}
    driver.undo_step("first")
    assert project_model.wait_until_synchronized().learner.get_learned_texts() == set()
    assert driver.list_sentences()[0] == (SHOP_TEXT, "new")


def test_an_undo_that_can_change_nothing_raises_an_error(driver, database):
    driver.import_text("一二三。")
    driver.save_annotation([(0, 4, "X")], uid="save")
    half_id = driver.split_sentence(1, 2)
    driver.save_annotation([(0, 2, "NUM")], half_id, uid="half")
    expected = driver.list_sentences()
    for uid, reason in [("save", "a later step"), ("split", "a later step"), ("?", "no step '")]:
        with pytest.raises(InputError, match=reason):
            driver.undo_step(uid)
    assert driver.list_sentences() == expected

    driver.undo_step("half")
    with pytest.raises(InputError, match="already been undone"):
        driver.undo_step("half")
    assert [step.uid for step in steps.list_steps(database, driver.id, 9)] == ["split", "save"]


def test_undoing_a_fix_keeps_a_later_save_and_a_skip(driver, database):
    driver.import_text("书店。旧书店。")
    driver.apply_fix("书店", [(0, 2, "NOUN")])
    driver.save_annotation([(0, 2, "NOUN"), (2, 3, "PUNCT")])
    sentences.skip_sentence(database, 2)
    assert driver.undo_step("fix") == [2]
    assert driver.list_sentences() == [("书店/NOUN 。/PUNCT", "corrected"), ("旧书店。", "skipped")]
    assert driver.search_rows()[1][1] is None


def test_an_undo_keeps_old_and_new_flags_and_comments(driver, database):
    def list_notes():
        return [(row.is_flagged, row.comment) for row, _correction in driver.search_rows()]

    driver.import_text("一二。三。")
    sentences.set_flag(database, 2, is_flagged=True)
    sentences.set_comment(database, 2, "old")
    driver.join_sentences(1)
    assert list_notes() == [(True, "old")]
    driver.undo_step("join")
    assert list_notes() == [(False, ""), (True, "old")]

    half_id = driver.split_sentence(1, 1)
    sentences.set_flag(database, half_id, is_flagged=True)
    sentences.set_comment(database, half_id, "new")
    driver.undo_step("split")
    assert list_notes() == [(True, "new"), (True, "old")]


def test_an_undo_in_a_restored_archive_leaves_the_original(driver, database):
    driver.import_text("一二三。")
    driver.save_annotation([(0, 4, "X")], uid="save")
    driver.split_sentence(1, 2)
    expected = driver.list_sentences()
    archive = io.BytesIO(archives.create_archive(database, driver.project))
    copy_driver = ProjectDriver(database, archives.restore_archive(database, archive, "", "copy"))
    copy_driver.undo_step("split")
    copy_driver.undo_step("save")
    assert copy_driver.list_sentences() == [("一二三。", "new")]
    assert driver.list_sentences() == expected
