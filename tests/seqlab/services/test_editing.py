from concurrent.futures import ThreadPoolExecutor

import pytest

from db import sentence_search, sentences
from seqcore import InputError
from tests.support.projects import (
    OTHER_ANNOTATION,
    SHOP_ANNOTATION,
    SHOP_TEXT,
    list_history,
    predict_shop_text,
)


def test_concurrent_saves_with_one_uid_are_stored_once(driver, database):
    def save_with_uid(uid):
        driver.save_annotation(SHOP_ANNOTATION, uid=uid, parent_uid=None)

    driver.import_text(SHOP_TEXT)
    uids = [str(i) for i in range(20)]
    with ThreadPoolExecutor(8) as executor:
        list(executor.map(save_with_uid, uids * 5))
    assert len(list_history(database, 1)) == len(uids)


def test_a_stale_save_is_stored_and_findable_but_not_learned(driver, database, project_model):
    assert not driver.save_annotation(OTHER_ANNOTATION, uid="first").conflict
    assert not driver.save_annotation(SHOP_ANNOTATION, parent_uid="first").conflict
    assert driver.save_annotation(OTHER_ANNOTATION, parent_uid="first").conflict
    assert len(list_history(database, 1)) == 3
    assert predict_shop_text(project_model) == SHOP_ANNOTATION
    assert driver.list_sentences(has_conflict=True) == [
        ("青禾书店/PROPN 开/VERB 门了/X", "corrected")
    ]
    assert sentence_search.count_conflicts(database, driver.id) == 1


def test_only_a_later_save_resolves_a_conflict(driver, database):
    driver.import_text(SHOP_TEXT)
    driver.save_annotation(SHOP_ANNOTATION)
    assert driver.save_annotation(OTHER_ANNOTATION, parent_uid=None).conflict
    driver.apply_fix("开", [(0, 1, "ADV")])
    assert sentence_search.count_conflicts(database, driver.id) == 1
    driver.save_annotation(OTHER_ANNOTATION, uid="resolution")
    assert sentence_search.count_conflicts(database, driver.id) == 0
    driver.undo_step("resolution")
    assert sentence_search.count_conflicts(database, driver.id) == 1


@pytest.mark.parametrize(
    ("draft", "expected"),
    [
        ([(0, 2, "X"), (2, 4, "X"), (4, 7, "VERB")], "青禾书店/PROPN 开门了/VERB"),
        ([(0, 2, "ADJ"), (2, 4, "X"), (4, 7, "X")], "青禾/ADJ 书店/X 开门了/X"),
    ],
    ids=["separate", "overlapping"],
)
def test_a_draft_is_merged_with_a_later_bulk_fix(driver, database, draft, expected):
    driver.import_text(SHOP_TEXT)
    sentences.skip_sentence(database, 1)
    driver.apply_fix("青禾书店", [(0, 4, "PROPN")])
    initial = [(0, 2, "X"), (2, 4, "X"), (4, 7, "X")]
    assert not driver.save_annotation(draft, parent_uid=None, initial=initial).conflict
    assert driver.list_sentences() == [(expected, "corrected")]


def test_a_draft_of_a_saved_sentence_gets_only_the_fixed_words(driver):
    driver.import_text(SHOP_TEXT)
    driver.save_annotation(SHOP_ANNOTATION, uid="first")
    driver.apply_fix("书店", [(0, 2, "NOUN")])
    draft = [(0, 4, "PROPN"), (4, 6, "VERB"), (6, 7, "AUX")]
    driver.save_annotation(draft, parent_uid="first", initial=SHOP_ANNOTATION)
    assert driver.list_sentences() == [("青禾/PROPN 书店/NOUN 开门/VERB 了/AUX", "corrected")]


def test_a_draft_whose_parent_was_undone_is_no_conflict(driver):
    driver.import_text("青禾书店/X 开门了/X")
    driver.apply_fix("书店", [(0, 2, "NOUN")])
    driver.undo_step("fix")
    assert not driver.save_annotation(SHOP_ANNOTATION, parent_uid="fix").conflict


def test_a_bulk_fix_does_not_hide_the_save_of_another_tab(driver):
    driver.import_text(SHOP_TEXT)
    driver.save_annotation(SHOP_ANNOTATION)
    driver.apply_fix("开", [(0, 1, "ADV")])
    assert driver.save_annotation(OTHER_ANNOTATION, parent_uid=None).conflict


def test_the_uid_of_another_step_is_rejected(driver):
    driver.import_text("一。二。")
    driver.save_annotation([(0, 2, "X")], 1, uid="same")
    with pytest.raises(InputError, match="already has the UID 'same'"):
        driver.save_annotation([(0, 2, "X")], 2, uid="same")
