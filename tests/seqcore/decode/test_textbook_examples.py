"""The decoders reproduce the worked examples in fixtures/textbook.json."""

import numpy as np
import pytest

from seqcore.decode import Lattice, forward_backward, viterbi
from tests.support.samples import TEXTBOOK_CRFS, TEXTBOOK_HMMS
from tests.support.textbook_models import decode_hmm_case

# The probabilities are far below pytest's default absolute tolerance.
TOLERANCE = frozendict(abs=0, rel=1e-7)


@pytest.mark.parametrize("case", TEXTBOOK_HMMS, ids=lambda case: case["name"])
def test_hmm_tables_match_the_textbook(case):
    expected = case["expected"]
    decoding = decode_hmm_case(case)
    result = decoding.viterbi
    posterior = decoding.posterior
    if "tie" not in case.get("note", ""):
        assert [case["states"][label] for label in result.path] == expected["best_path"]
    assert np.exp(result.scores[0]) == pytest.approx(expected["best_probability"], **TOLERANCE)
    assert np.exp(result.table) == pytest.approx(np.array(expected["viterbi_table"]), **TOLERANCE)
    assert np.exp(posterior.log_z[0]) == pytest.approx(expected["likelihood"], **TOLERANCE)
    assert posterior.marginals == pytest.approx(np.array(expected["marginals"]), **TOLERANCE)


@pytest.mark.parametrize("case", TEXTBOOK_CRFS, ids=lambda case: case["name"])
def test_crf_scores_match_the_textbook(case):
    expected = case["expected"]
    lattice = Lattice.from_scores(case["state_scores"], case["transition_scores"])
    result = viterbi(lattice)
    posterior = forward_backward(lattice)
    assert [case["states"][label] for label in result.path] == expected["best_path"]
    assert result.scores[0] == pytest.approx(expected["best_score"])
    assert np.exp(posterior.log_z[0]) == pytest.approx(expected["partition"])
    assert posterior.marginals == pytest.approx(np.array(expected["marginals"]))
    for states, expected_score in expected["path_scores"].items():
        path = [case["states"].index(state) for state in states]
        assert lattice.score_path(path) == pytest.approx([expected_score])
