"""Kernels that run one direction of a trained LSTM on a batch of sentences without padding.

A row of logits has the input gate, the forget gate, the candidate and the output gate, in
torch's order. All arithmetic is in float32, and no row's result depends on the other rows.
"""

import numpy as np

from seqcore.runtime.arrays import Offsets, Weights
from seqcore.runtime.intrinsics import add_1_by_32_product, add_6_by_16_product
from seqcore.runtime.jit import fast_math, inline, kernel

LANE_COUNT = 8  # the values in a vector register. Sizes are padded to a multiple of it.
TILE_SIZE = 24  # the vectors or sentences whose results stay in the L2 cache

# The minimax approximation tanh x ≈ x P(x²) / Q(x²) for |x| ≤ 8, from the highest power down.
_TANH_P = tuple(map(np.float32, [1.1420537e-5, 2.9502625e-3, 0.12924959, 1]))
_TANH_Q = tuple(map(np.float32, [2.45678e-7, 2.385632e-4, 0.02381243, 0.46258187, 1]))
_TANH_LIMIT = np.float32(8)
_HALF = np.float32(0.5)

type _Floats = tuple[np.float32, ...]


@fast_math
def _evaluate_polynomial(coefficients: _Floats, x: np.float32) -> np.float32:
    value = coefficients[0]
    for i in range(1, len(coefficients)):
        value = value * x + coefficients[i]
    return value


@fast_math
def _compute_tanh(x: np.float32) -> np.float32:
    """Return tanh `x` to within 1e-6. Unlike `math.tanh`, this compiles to vector instructions."""
    x = min(max(x, -_TANH_LIMIT), _TANH_LIMIT)
    return x * _evaluate_polynomial(_TANH_P, x * x) / _evaluate_polynomial(_TANH_Q, x * x)


@fast_math
def _compute_sigmoid(x: np.float32) -> np.float32:
    return _HALF + _HALF * _compute_tanh(_HALF * x)


@inline
def _add_product(vectors: Weights, weights: Weights, results: Weights) -> None:
    """Add `vectors` @ `weights` to `results`. 32 must divide the column count of `results`.

    BLAS copies `weights` in each call, which for a few vectors costs more than the product.
    """
    blocks_end = len(vectors) - len(vectors) % 6
    for j in range(0, results.shape[1], 32):  # these columns of `weights` stay in the L1 cache
        for i in range(0, blocks_end, 6):
            add_6_by_16_product(results, vectors, weights, i, j)
            add_6_by_16_product(results, vectors, weights, i, j + 16)
        for i in range(blocks_end, len(vectors)):
            add_1_by_32_product(results, vectors, weights, i, j)


@fast_math
def _update_states(logits: Weights, cell: Weights, hidden: Weights) -> None:
    """Set cₜ = f ⊙ cₜ₋₁ + i ⊙ g in `cell`, and hₜ = o ⊙ tanh cₜ in `hidden`."""
    gates = logits.reshape(4, len(cell))
    for unit in range(len(cell)):
        input_gate = _compute_sigmoid(gates[0, unit])
        forget_gate = _compute_sigmoid(gates[1, unit])
        cell[unit] = forget_gate * cell[unit] + input_gate * _compute_tanh(gates[2, unit])
    for unit in range(len(cell)):
        hidden[unit] = _compute_sigmoid(gates[3, unit]) * _compute_tanh(cell[unit])


@kernel
def gather_distinct_rows(table: Weights, indices: Offsets, size: int) -> tuple[Weights, Offsets]:
    """Return the distinct rows of `table` that `indices` lists, and `indices` into those rows.

    Zeros pad each row to `size` columns.
    """
    rows = np.zeros((min(len(indices), len(table)), size), np.float32)
    row_count = 0
    new_index_by_old = np.full(len(table), -1, np.int32)
    new_indices = np.empty_like(indices)
    for t, index in enumerate(indices):
        if new_index_by_old[index] < 0:
            new_index_by_old[index] = row_count
            for j in range(table.shape[1]):
                rows[row_count, j] = table[index, j]
            row_count += 1
        new_indices[t] = new_index_by_old[index]
    return rows[:row_count], new_indices


@kernel
def multiply_matrices(vectors: Weights, weights: Weights, results: Weights) -> None:
    """Write `vectors` @ `weights` to `results`. 32 must divide the column count of `results`."""
    for start in range(0, len(vectors), TILE_SIZE):
        tile = results[start : start + TILE_SIZE]
        tile.fill(0)
        _add_product(vectors[start : start + TILE_SIZE], weights, tile)


@kernel
def run_steps(
    input_terms: Weights,
    term_indices: Offsets,
    hidden_weights: Weights,
    bias: Weights,
    starts: Offsets,
    lengths: Offsets,
    direction: int,
    states: Weights,
) -> None:
    """Write the hidden state of each position of some sentences to `states[:, direction]`.

    W xₜ is the sum of the rows of `input_terms` that row t of `term_indices` lists.
    `hidden_weights` is Uᵀ, and `bias` is b. Sentence s has `lengths[s]` positions from
    `starts[s]`, and `lengths` must be in descending order. `direction` 1 is backward.
    """
    first_positions = starts + lengths - 1 if direction == 1 else starts
    stride = -1 if direction == 1 else 1
    sentence_count = len(lengths)
    logits = np.empty((sentence_count, len(bias)), np.float32)
    hidden = np.zeros((sentence_count, len(hidden_weights)), np.float32)
    cell = np.zeros_like(hidden)
    for step in range(lengths[0]):
        while lengths[sentence_count - 1] <= step:
            sentence_count -= 1
        for s in range(sentence_count):
            for j in range(len(bias)):
                logits[s, j] = bias[j]
            for index in term_indices[first_positions[s] + step * stride]:
                terms = input_terms[index]
                for j in range(len(bias)):
                    logits[s, j] += terms[j]
        if step > 0:  # the initial hidden state is 0
            _add_product(hidden[:sentence_count], hidden_weights, logits)
        for s in range(sentence_count):
            _update_states(logits[s], cell[s], hidden[s])
            state = states[first_positions[s] + step * stride, direction]
            for unit in range(len(state)):
                state[unit] = hidden[s, unit]
