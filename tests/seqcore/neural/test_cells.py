import pytest
import torch

from seqcore.neural.cells import run_cell
from seqcore.neural.encoders import CELL_CLASSES, RecurrentEncoder


def run_cell_in_numpy(cell, vectors, _layer, _direction):
    hidden_states = run_cell(cell, vectors[0].double().numpy())["hidden"]
    return torch.from_numpy(hidden_states).float()[None]


@pytest.mark.parametrize("cell_runner", [None, run_cell_in_numpy])
@pytest.mark.parametrize("cell_type", CELL_CLASSES)
def test_hidden_states_equal_those_of_a_bidirectional_torch_module(cell_type, cell_runner):
    torch.manual_seed(0)
    reference = CELL_CLASSES[cell_type](5, 7, num_layers=2, batch_first=True, bidirectional=True)
    encoder = RecurrentEncoder(cell_type, input_size=5, hidden_size=7, layer_count=2)
    for parameter, reference_parameter in zip(
        encoder.parameters(), reference.parameters(), strict=True
    ):
        reference_parameter.data *= 3  # larger weights exercise the nonlinearities
        parameter.data = reference_parameter.data
    vectors = torch.randn(1, 30, 5)
    with torch.no_grad():
        expected_states, _final_state = reference(vectors)
        states = encoder(vectors, torch.tensor([30]), cell_runner)
    torch.testing.assert_close(states, expected_states, atol=1e-5, rtol=0)
