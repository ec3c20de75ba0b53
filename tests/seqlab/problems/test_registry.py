import json
import subprocess
import sys
from pathlib import Path

import pytest

from seqlab.problems.registry import KINDS
from tests.support.problem_solver import solve_problem

SEED_COUNT = 250
MIN_DISTINCT_COUNT = 225
KINDS_WITH_TIES = {"viterbi": "path", "beam": "prediction"}
# Problems as a database stores them, with what they asked. Add to this file, but change nothing.
STORED_PROBLEMS_PATH = Path(__file__).parents[2] / "fixtures" / "stored-problems.json"


@pytest.mark.parametrize("kind", KINDS)
def test_the_key_equals_an_enumeration_and_refuses_wrong_answers(kind):
    distinct_problems = set()
    tie_count = 0
    for seed in range(SEED_COUNT):
        problem = KINDS[kind].from_seed(str(seed))
        distinct_problems.add(problem.model_dump_json())
        enumerations = solve_problem(kind, problem.model_dump())
        steps = problem.list_steps()
        assert [step.name for step in steps] == list(enumerations)
        for step in steps:
            right_answers, wrong_answers = enumerations[step.name]
            expected = dict.fromkeys(right_answers, True) | dict.fromkeys(wrong_answers, False)
            marks = {answer: step.key.check_answer(answer) for answer in expected}
            assert marks == expected, (seed, step.name)
            if step.name == KINDS_WITH_TIES.get(kind):
                tie_count += len(right_answers) > 1
    assert len(distinct_problems) >= MIN_DISTINCT_COUNT
    assert (tie_count > 0) == (kind in KINDS_WITH_TIES)


@pytest.mark.parametrize("kind", KINDS)
def test_a_seed_determines_the_problem(kind):
    assert KINDS[kind].from_seed("seed") == KINDS[kind].from_seed("seed")


@pytest.mark.parametrize("kind", KINDS)
def test_what_a_student_learns_before_the_release_is_the_same_for_every_key(kind):
    problems = [KINDS[kind].from_seed(str(seed)) for seed in range(20)]
    descriptions = {
        tuple((step.title or step.label, step.key.format_hint()) for step in problem.list_steps())
        for problem in problems
    }
    assert len(descriptions) == 1


@pytest.mark.parametrize("kind", KINDS)
def test_a_stored_problem_keeps_its_steps_and_its_answers(kind):
    stored = json.loads(STORED_PROBLEMS_PATH.read_bytes())[kind]
    steps = KINDS[kind].model_validate(stored["parameters"]).list_steps()
    answers = {step.name: f"{step.label} = {step.key.format_answer()}" for step in steps}
    assert answers == stored["steps"]


def test_an_lstm_problem_does_not_import_torch():
    script = (
        "import sys; from seqlab.problems.lstm import LstmProblem;"
        "LstmProblem.from_seed('').plot_solution(); assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
