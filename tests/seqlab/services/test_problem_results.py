import pytest

from seqlab.services import gradebook, problem_sets
from seqlab.services.problem_results import SetResults, StepSummary
from tests.support.classroom import FIRST_CLASS_ID, add_student
from tests.support.homework import create_problem_set, submit_solutions


@pytest.fixture
def results(database):
    """Two students have made mistakes in precision and recall, and one has answered nothing."""
    problem_set = create_problem_set(database, ["matching", "scores"])
    mistakes_by_name = {
        "Ann": {"scores/recall": "0", "scores/f1": "0"},
        "Bob": {"scores/correct": "", "scores/f1": "=1+1", "matching/forward": ""},
    }
    for name, mistakes in mistakes_by_name.items():
        submit_solutions(database, problem_set, add_student(database, name).student, mistakes)
    add_student(database, "Cai")
    return SetResults(database, problem_set)


def test_the_summary_names_the_step_that_most_got_wrong(results):
    matching, scores = results.summarize_problems()
    assert matching.hardest_step is None
    assert scores.student_count == 2
    assert scores.steps == [
        StepSummary("Number of correct words", 0, 0, 1),
        StepSummary("Precision P", 0, 0, 0),
        StepSummary("Recall R", 1, 1, 0),
        StepSummary("F1", 2, 1, 0),
    ]
    assert scores.hardest_step.title == "F1"


def test_the_exports_have_every_student_and_every_step(results):
    assert list(results.iter_score_rows()) == [
        ("student", "answered_steps", "score", "matching", "scores"),
        ("Ann", 6, 75, 100, 50),
        ("Bob", 4, 50, 50, 50),
        ("Cai", 0, 0, 0, 0),
    ]
    _header, *rows = results.iter_answer_rows()
    assert [row[-1] for row in rows] == [1, 1, 1, 1, 0, 0, 0, 1, 0, 1, 1, 0]
    assert rows[-1][:5] == ("Bob", "scores", "f1", "F1", "=1+1")


def test_the_gradebook_has_a_column_for_the_set(database, results):
    [column] = gradebook.list_columns(database, FIRST_CLASS_ID)
    assert column.title == "Homework 1. Week 1"
    assert list(map(column.get_score, results.students)) == [75, 50, 0]
    assert [column.coverage[student.id] for student in results.students] == [(6, 6), (4, 6), (0, 6)]


@pytest.mark.parametrize("states", [["closed"], ["released"], ["closed", "open"]])
def test_a_student_who_joins_after_the_closing_has_no_score(database, states):
    problem_set = create_problem_set(database, ["scores"])
    absent_student = add_student(database, "absent").student
    problem_sets.set_state(database, problem_set, states[0])
    late_student = add_student(database, "late").student
    problem_sets.set_state(database, problem_set, states[-1])
    columns = gradebook.list_columns(database, FIRST_CLASS_ID)
    expected = 0 if states[-1] == "open" else None
    assert gradebook.list_scores(columns, absent_student) == [0, 0]
    assert gradebook.list_scores(columns, late_student) == [expected, expected]
