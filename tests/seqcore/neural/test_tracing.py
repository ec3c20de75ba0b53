import numpy as np
import pytest

from seqcore.neural.tracing import Trace, UnitSelection, ablate_units, compute_influences
from tests.support.networks import WORDS, compute_emissions


def test_a_trace_has_the_emissions_of_its_network(train_tagger):
    model = train_tagger("bilstm-crf", layers=2)
    batch = model.make_batch([WORDS])
    emissions = Trace.from_model(model, batch).build_lattice(batch).emissions
    assert emissions == pytest.approx(compute_emissions(model, WORDS), abs=1e-5)


def test_ablating_the_backward_direction_removes_the_effect_of_later_words(train_tagger):
    model = train_tagger("bilstm-crf")
    forward_model = ablate_units(model, UnitSelection(layer=0, direction=1))
    prefix = WORDS[:3]
    assert compute_emissions(forward_model, WORDS)[:3] == pytest.approx(
        compute_emissions(forward_model, prefix), abs=1e-6
    )
    assert compute_emissions(model, WORDS)[:3] != pytest.approx(
        compute_emissions(model, prefix), abs=1e-6
    )


def test_the_influences_of_a_forward_network_are_lower_triangular(train_tagger):
    model = train_tagger("gru", directions=1)
    influences = compute_influences(model, model.make_batch([WORDS]))
    assert np.array_equal(influences > 0, np.tri(len(WORDS)))
