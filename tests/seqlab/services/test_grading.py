import pytest

from db.classroom import assignments, roster
from seqlab.services import grading
from seqlab.services.project_model import ProjectModel
from tests.support.classroom import (
    FIRST_CLASS_ID,
    SHOP_GOLD,
    SHOP_INCORRECT,
    SHOP_TAGGED,
    add_student,
    assign_all_sentences,
    get_grade,
    submit_annotations,
)


@pytest.fixture
def entries(driver, database):
    """The submissions to an assignment of one sentence: an incorrect one, and a correct one."""
    driver.import_text(SHOP_TAGGED)
    assignment = assign_all_sentences(driver)
    for name, annotation in (("a", SHOP_INCORRECT), ("b", SHOP_GOLD)):
        submit_annotations(database, assignment, add_student(database, name).student, [annotation])
    return assignments.list_submissions(database, assignment)


def test_the_held_out_sentences_exclude_the_training_sentences(driver, database, entries):
    driver.import_text("别的/X")
    student = roster.list_students(database, FIRST_CLASS_ID)[0]
    report = grading.evaluate_training_effect(
        ProjectModel(database, driver.project), entries, student
    )
    assert report["sentences"] == 1
    assert report["held_out"]["sentences"] == 1


CORRECT = [[0, 1, "NUM"], [1, 2, "NOUN"]]
WRONG_TAG = [[0, 1, "NUM"], [1, 2, "VERB"]]


def import_numbers(driver, numerals):
    driver.import_text("\n".join(f"{numeral}/NUM 人/NOUN" for numeral in numerals))


def test_one_correct_sentence_of_ten_scores_ten_percent_overall(driver, database):
    import_numbers(driver, "一二三四五六七八九十")
    assignment = assign_all_sentences(driver)
    student = add_student(database, "a").student
    submit_annotations(database, assignment, student, [CORRECT])
    assert get_grade(database, assignment, student) == (10, 1, (100, 100), (10, 10))


def test_an_overall_score_is_rounded_once(driver, database):
    driver.import_text("书店/NOUN 开门/VERB 了/PART\n今天/NOUN 下雨/VERB\n你好/INTJ")
    assignment = assign_all_sentences(driver)
    student = add_student(database, "a").student
    answers = [[[0, 2, "NOUN"], [2, 5, "VERB"]], [[0, 2, "NOUN"], [2, 4, "VERB"]]]
    submit_annotations(database, assignment, student, answers)
    grade = get_grade(database, assignment, student)
    assert grade.answered.word_f1 == 66.7
    assert grade.overall.word_f1 == 44.4  # two thirds of 66.7 would give 44.5


def test_only_the_own_share_of_a_divided_assignment_counts(driver, database):
    import_numbers(driver, "一二三四五六")
    assignment = assign_all_sentences(driver, sentences_per_student=2)
    student = add_student(database, "a").student
    submit_annotations(database, assignment, student, [WRONG_TAG])
    assert get_grade(database, assignment, student) == (2, 1, (100, 50), (50, 25))


def test_a_sentence_without_a_key_is_not_scored(driver, database):
    import_numbers(driver, "一")
    driver.import_text("二人")
    student = add_student(database, "a").student
    with_one_key = assign_all_sentences(driver)
    without_keys = assign_all_sentences(driver, with_gold=False)
    for assignment in (with_one_key, without_keys):
        submit_annotations(database, assignment, student, [CORRECT])
    assert get_grade(database, with_one_key, student) == (2, 1, (100, 100), (100, 100))
    assert get_grade(database, without_keys, student) == (2, 1, (None, None), (None, None))


def test_a_key_without_tags_gives_no_tag_accuracy(driver, database):
    driver.import_text("一 人 来\n二 人 去", "words.seg")
    assignment = assign_all_sentences(driver)
    student = add_student(database, "a").student
    submit_annotations(database, assignment, student, [[*CORRECT, [2, 3, "VERB"]]])
    assert get_grade(database, assignment, student).overall == (50, None)


def test_an_absent_student_scores_zero_unless_they_joined_after_the_closing(driver, database):
    import_numbers(driver, "一二")
    assignment = assign_all_sentences(driver)
    absent_student = add_student(database, "absent").student
    assignments.set_state(database, assignment, "closed")
    late_student = add_student(database, "late").student
    assignments.set_state(database, assignment, "released")
    assert get_grade(database, assignment, absent_student) == (2, 0, (None, None), (0, 0))
    assert get_grade(database, assignment, late_student) == (0, 0, (None, None), (None, None))
    assignments.set_state(database, assignment, "open")
    assert get_grade(database, assignment, late_student).overall == (0, 0)
