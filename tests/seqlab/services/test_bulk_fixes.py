from db import corrections
from seqcore.text.annotations import TokenSpan
from seqlab.services.bulk_fixes import Fix, apply_fix, find_occurrences
from tests.support.projects import AUTHOR

SHOP_FIX = Fix("书店", [TokenSpan(0, 2, "NOUN")])


def test_a_fix_is_applied_once_to_its_targets_and_reverted_as_one_step(driver, database):
    driver.import_text("这书店和那书店。书店关了。")
    driver.import_text("旧书/NOUN 店主/NOUN\n书店/NOUN", accepted=True)
    original_sentences = driver.list_sentences()

    occurrences = find_occurrences(database, driver.id, SHOP_FIX, excluded_sentence_id=2)
    summary = [(item.sentence.id, item.start, item.has_conflict(SHOP_FIX)) for item in occurrences]
    assert summary == [(1, 1, False), (1, 5, False), (3, 1, True)]

    targets = [
        (item.sentence.id, item.start, item.correction.uid if item.correction else None)
        for item in occurrences
    ]
    assert apply_fix(database, driver.id, SHOP_FIX, targets, "step", AUTHOR) == 3
    assert apply_fix(database, driver.id, SHOP_FIX, targets, "step", AUTHOR) == 0
    first_sentence, first_correction = driver.search_rows()[0]
    assert first_sentence.status == "new"
    assert first_correction.annotation == [[1, 3, "NOUN"], [5, 7, "NOUN"]]
    assert driver.list_sentences()[2] == ("旧/NOUN 书店/NOUN 主/NOUN", "corrected")
    examples = corrections.list_latest_examples(database, driver.id)
    assert [example.sentence_id for example in examples] == [3, 4]

    driver.undo_step("step")
    assert driver.list_sentences() == original_sentences


def test_a_fix_skips_a_sentence_that_was_saved_after_the_search(driver, database):
    driver.import_text("旧书店。")
    driver.save_annotation([(0, 4, "X")])
    assert apply_fix(database, driver.id, SHOP_FIX, [(1, 1, None)], "step", AUTHOR) == 0


def test_a_match_inside_an_english_word_is_not_an_occurrence(driver, database):
    driver.import_text("A woman came. The man's here.")
    fix = Fix("man", [TokenSpan(0, 3, "VERB")])
    [occurrence] = find_occurrences(database, driver.id, fix, excluded_sentence_id=None)
    assert (occurrence.sentence.id, occurrence.start) == (2, 4)
