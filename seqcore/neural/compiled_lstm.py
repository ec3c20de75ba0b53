"""Run a trained LSTM encoder in kernels, which project each distinct input only once."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn

from seqcore.neural.batches import InputGroup
from seqcore.neural.encoders import RecurrentEncoder
from seqcore.neural.lstm_kernels import (
    LANE_COUNT,
    TILE_SIZE,
    gather_distinct_rows,
    multiply_matrices,
    run_steps,
)
from seqcore.runtime.arrays import Offsets, Weights

_MIN_POSITIONS_PER_THREAD = 200  # fewer take less time than starting a thread


def _round_up(size: int) -> int:
    return size + -size % LANE_COUNT


def _transpose_weights(weights: Tensor, row_count: int) -> Weights:
    """Return the transpose of the (4 · units, size) `weights`, with `row_count` rows.

    Zeros pad the rows, and the units of each gate to a multiple of `LANE_COUNT`.
    """
    gates = weights.detach().T.unflatten(1, (4, -1))
    size, _gate_count, unit_count = gates.shape
    # Unlike NumPy, torch aligns its arrays for vector instructions.
    padded = torch.zeros(row_count, 4, _round_up(unit_count))
    padded[:size, :, :unit_count] = gates
    return padded.flatten(1).numpy()


class _Cell(NamedTuple):
    """The weights of one direction of one layer."""

    input_weights: Weights  # Wᵀ
    hidden_weights: Weights  # Uᵀ
    bias: Weights

    @classmethod
    def from_module(cls, module: nn.Module) -> Self:
        input_weights, hidden_weights, input_bias, hidden_bias = module.parameters()
        return cls(
            # The padding of the last input group extends past the weights.
            _transpose_weights(input_weights, input_weights.shape[1] + LANE_COUNT),
            _transpose_weights(hidden_weights, _round_up(hidden_weights.shape[1])),
            _transpose_weights((input_bias + hidden_bias)[:, None], 1)[0],
        )


class _DistinctInputs:
    """The distinct vectors of each of the input `groups`.

    W xₜ is a sum with a term for each group, and each term depends only on that group's vector.
    """

    def __init__(self, groups: Sequence[InputGroup]) -> None:
        self.term_count = 0
        self.term_indices = np.empty((groups[0].indices.shape[0], len(groups)), np.int64)
        self._tables: list[Weights] = []
        self._sizes = [group.table.shape[1] for group in groups]
        for i, (table, indices) in enumerate(groups):
            # A strided array would make Numba compile the kernel a second time.
            row_indices = np.ascontiguousarray(indices.numpy())
            vectors, inverse = gather_distinct_rows(
                table.detach().numpy(), row_indices, _round_up(self._sizes[i])
            )
            self._tables.append(vectors)
            self.term_indices[:, i] = self.term_count + inverse
            self.term_count += len(vectors)

    def compute_terms(self, weights: Weights, terms: Weights) -> None:
        """Write each distinct vector's product with its group's rows of `weights` to `terms`."""
        first_row = 0
        first_term = 0
        for vectors, size in zip(self._tables, self._sizes, strict=True):
            multiply_matrices(vectors, weights[first_row:], terms[first_term:][: len(vectors)])
            first_row += size
            first_term += len(vectors)


class CompiledLstm:
    """Computes the same states as `encoder`, whose cells must be LSTMs on the CPU."""

    def __init__(self, encoder: RecurrentEncoder) -> None:
        cells = map(_Cell.from_module, encoder.cells)
        self._layers = list(itertools.batched(cells, encoder.direction_count, strict=True))
        self._hidden_size = encoder.output_size // encoder.direction_count

    def compute_states(self, groups: Sequence[InputGroup], lengths: Offsets) -> Tensor:
        """Return (positions, output_size) states for the input `groups`.

        `lengths` has the number of positions in each sentence.
        """
        states = self._run_layer(self._layers[0], _DistinctInputs(groups), lengths)
        for cells in self._layers[1:]:
            inputs = _DistinctInputs([InputGroup.from_vectors(states)])
            states = self._run_layer(cells, inputs, lengths)
        return states

    def _run_layer(
        self, cells: Sequence[_Cell], inputs: _DistinctInputs, lengths: Offsets
    ) -> Tensor:
        position_count = len(inputs.term_indices)
        starts = lengths.cumsum() - lengths
        descending_order = (-lengths).argsort()
        terms = torch.empty(len(cells), inputs.term_count, len(cells[0].bias)).numpy()
        states = np.empty((position_count, len(cells), self._hidden_size), np.float32)

        def run_tile(direction: int, tile_start: int) -> None:
            sentence_indices = descending_order[tile_start : tile_start + TILE_SIZE]
            run_steps(
                terms[direction],
                inputs.term_indices,
                cells[direction].hidden_weights,
                cells[direction].bias,
                starts[sentence_indices],
                lengths[sentence_indices],
                direction,
                states,
            )

        thread_count = min(torch.get_num_threads(), position_count // _MIN_POSITIONS_PER_THREAD)
        input_weights = [cell.input_weights for cell in cells]
        _run_tasks(inputs.compute_terms, zip(input_weights, terms, strict=True), thread_count)
        tiles = itertools.product(range(len(cells)), range(0, len(lengths), TILE_SIZE))
        _run_tasks(run_tile, tiles, thread_count)
        return torch.from_numpy(states.reshape(position_count, -1))


def _run_tasks(
    function: Callable[..., None], tasks: Iterable[tuple[object, ...]], thread_count: int
) -> None:
    """Call `function` with the arguments of each of `tasks`. Its kernels release the GIL."""
    if thread_count <= 1:
        for arguments in tasks:
            function(*arguments)
        return
    with ThreadPoolExecutor(thread_count) as executor:
        futures = [executor.submit(function, *arguments) for arguments in tasks]
    for future in futures:
        future.result()
