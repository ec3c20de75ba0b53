import pytest

from seqcore.text.annotations import count_edits, to_annotation
from seqlab.services.progress import BOUNDARY_MARK, NO_BOUNDARY_MARK, measure_progress
from tests.support.projects import SHOP_TEXT

PREDICTION = [(0, 2, "X"), (2, 4, "X"), (4, 6, "NOUN"), (6, 7, "AUX")]
ANNOTATION = [(0, 4, "PROPN"), (4, 6, "VERB"), (6, 7, "AUX")]  # 2 edits from PREDICTION
RETAGGED = [*ANNOTATION[:2], (6, 7, "PART")]


def sum_efforts(model):
    return [sum(column) for column in zip(*measure_progress(model).efforts, strict=True)]


@pytest.fixture
def base_edit_count(driver, project_model):
    """The edits from the base model's prediction to `ANNOTATION`, which this fixture saves."""
    driver.save_annotation(ANNOTATION, uid="first", initial=PREDICTION)
    [sentence] = project_model.base.analyze(SHOP_TEXT)
    return count_edits(to_annotation(sentence), ANNOTATION)


def test_a_first_save_counts_the_edits_from_both_predictions(project_model, base_edit_count):
    efforts, confusion_counts = measure_progress(project_model)
    assert efforts == [(3, 2, base_edit_count)]
    assert confusion_counts == {(BOUNDARY_MARK, NO_BOUNDARY_MARK): 1, ("NOUN", "VERB"): 1}


def test_later_saves_and_fixes_add_edits_until_undone(driver, project_model, base_edit_count):
    driver.save_annotation(ANNOTATION, initial=PREDICTION, uid="unchanged")
    driver.save_annotation(RETAGGED, initial=PREDICTION, uid="second")
    assert measure_progress(project_model).efforts == [(3, 3, base_edit_count + 1)]
    driver.apply_fix("开门", [(0, 1, "VERB"), (1, 2, "NOUN")])
    assert measure_progress(project_model).efforts == [(4, 4, base_edit_count + 2)]

    for uid in ("fix", "second", "unchanged"):
        driver.undo_step(uid)
    assert measure_progress(project_model).efforts == [(3, 2, base_edit_count)]
    driver.undo_step("first")
    assert measure_progress(project_model) == ([], {})


def test_a_split_and_a_join_keep_the_totals(driver, project_model, base_edit_count):
    first_id = driver.split_sentence(1, 4)
    assert [effort.word_count for effort in measure_progress(project_model).efforts] == [1, 2]
    assert sum_efforts(project_model) == [3, 2, base_edit_count]
    driver.save_annotation([(0, 2, "VERB"), (2, 3, "PART")], first_id + 1)
    driver.join_sentences(first_id)
    assert measure_progress(project_model).efforts == [(3, 3, base_edit_count + 1)]


def test_words_joined_to_a_waiting_sentence_count_once(driver, project_model, base_edit_count):
    joined_id = driver.join_sentences(1)
    assert measure_progress(project_model).efforts == [(3, 2, base_edit_count)]
    prediction = [*PREDICTION, (7, 12, "X")]
    driver.save_annotation([*ANNOTATION, (7, 12, "NOUN")], joined_id, initial=prediction)
    assert sum_efforts(project_model)[:2] == [4, 3]


def test_imports_conflicts_and_unconfirmed_fixes_count_nothing(driver, project_model):
    driver.import_text("书店/X", accepted=True)
    driver.apply_fix("书店", [(0, 2, "NOUN")])
    assert driver.save_annotation([(0, 2, "ADJ")], 4, parent_uid=None).conflict
    assert measure_progress(project_model).efforts == []
