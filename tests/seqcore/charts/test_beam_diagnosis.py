"""The notes of the beam search figure."""

import pytest

from seqcore import charts
from seqcore.explain import textbook


@pytest.mark.parametrize(
    ("width", "answer", "expected_note"),
    [
        (1, "NNP MD VB DT NN", "pruned from the beam at “back”. This is a search error"),
        (2, "Janet/NNP md vb dt nn", "The prediction equals the right answer."),
        (2, "NNP MD RB DT NN", "is not ranked first at the end. This is a model error"),
        (2, "NNP DT VB DT NN", "a probability of 0"),
    ],
)
def test_note_distinguishes_search_errors_from_model_errors(width, answer, expected_note):
    case = textbook.load_cases()["janet"]
    assert expected_note in charts.beam(case.model, case.sentence.split(), width, answer).notes[1]
