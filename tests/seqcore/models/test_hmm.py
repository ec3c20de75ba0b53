import numpy as np
import pytest

import seqcore
from seqcore import Decoding, InputError, Options
from tests.support.sentences import parse_tagged_sentences


def test_probabilities_are_relative_frequencies_without_smoothing():
    gold = parse_tagged_sentences(
        "we/PRP will/MD go/VB", "we/PRP can/MD will/VB", "they/PRP will/MD"
    )
    model = seqcore.train("hmm", "xpos", gold, options=Options(settings={"smoothing": 1e-6}))
    decoding = Decoding(model, ["will"])
    lattice = decoding.lattice
    assert decoding.labels == ["MD", "PRP", "VB"]
    assert model.sequence_model.get_symbol_counts(decoding.batch).tolist() == [[2, 0, 1]]
    assert np.exp(lattice.emissions[0]) == pytest.approx([2 / 3, 0, 1 / 2], abs=1e-5)
    assert np.exp(lattice.transitions[0, 0]) == pytest.approx([0, 0, 2 / 3], abs=1e-5)
    assert np.exp(lattice.end) == pytest.approx([1 / 3, 0, 1], abs=1e-5)


def test_unknown_words_back_off_to_shape_and_suffix():
    tags = seqcore.load("en-xpos:hmm").tag([["Zorblat", "glimbed", "417", "frumious", "wugs"]])
    assert tags == [["NNP", "VBD", "CD", "JJ", "NNS"]]


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"start": [0.5]}, r"start of shape \(2,\)"),
        ({"emissions": [[1.5], [1]]}, "from 0 to 1, got 1.5"),
        ({"transitions": [[1, 0], [1]]}, "equally long"),
        ({"states": ["a", "a"]}, "listed twice"),
        ({"symbols": ["y"]}, "unknown symbol 'x'"),
    ],
)
def test_invalid_tables_raise_input_error(overrides, message):
    valid_arguments = {
        "states": ["a", "b"],
        "symbols": ["x"],
        "start": [1, 0],
        "transitions": np.eye(2),
        "emissions": [[1], [1]],
    }
    with pytest.raises(InputError, match=message):
        seqcore.hmm_from_tables(**valid_arguments | overrides).tag([["x"]])
