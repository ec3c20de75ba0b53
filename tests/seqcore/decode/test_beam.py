import pytest
from hypothesis import given

from seqcore.decode import beam_search, best_path
from seqcore.decode.beam import MAX_BEAM_WIDTH
from tests.support.lattices import enumerate_paths, lattices
from tests.support.samples import TEXTBOOK_HMMS
from tests.support.textbook_models import decode_hmm_case


@given(lattices())
def test_beam_search_without_pruning_is_exact(lattice):
    trace = beam_search(lattice, MAX_BEAM_WIDTH)
    expected_scores = sorted(enumerate_paths(lattice).values(), reverse=True)
    assert trace.backtrack_choices() == best_path(lattice).tolist()
    assert trace.steps[-1].scores == pytest.approx(expected_scores)


@pytest.mark.parametrize(("width", "expected"), [(1, "NNP MD RB DT NN"), (2, "NNP MD VB DT NN")])
def test_width_1_prunes_the_best_path_and_width_2_keeps_it(width, expected):
    decoding = decode_hmm_case(TEXTBOOK_HMMS[0])  # "Janet will back the bill"
    path = decoding.beam(width).backtrack_choices()
    assert decoding.names(path) == expected.split()
