import numpy as np
import pytest
from hypothesis import given

from seqcore.decode import best_path, viterbi
from tests.support.lattices import enumerate_paths, enumerate_prefixes, lattices


@given(lattices())
def test_viterbi_finds_the_path_with_the_maximum_score(lattice):
    scores = enumerate_paths(lattice)
    expected_path = max(scores, key=scores.get)
    result = viterbi(lattice)
    assert tuple(result.path) == expected_path
    assert tuple(best_path(lattice)) == expected_path
    assert result.scores == pytest.approx([scores[expected_path]])


@given(lattices())
def test_each_cell_has_the_score_and_backpointer_of_its_best_prefix(lattice):
    result = viterbi(lattice)
    for t, j in np.ndindex(lattice.emissions.shape):
        scores = enumerate_prefixes(lattice, t, j)
        best_prefix = max(scores, key=scores.get)
        has_predecessor = t > 0 and scores[best_prefix] > -np.inf
        assert result.table[t, j] == pytest.approx(scores[best_prefix])
        assert result.back[t, j] == (best_prefix[-2] if has_predecessor else -1)
