import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqcore.decode import nbest
from tests.support.lattices import enumerate_paths, lattices


@given(lattices(), st.integers(1, 40))
def test_nbest_returns_the_highest_scoring_paths_in_order(lattice, path_count):
    scores_by_path = enumerate_paths(lattice)
    expected_paths = sorted(scores_by_path, key=scores_by_path.get, reverse=True)[:path_count]
    paths, scores = nbest(lattice, path_count)
    assert list(map(tuple, paths)) == expected_paths
    assert scores == pytest.approx([scores_by_path[path] for path in expected_paths])
