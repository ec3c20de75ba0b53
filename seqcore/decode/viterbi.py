"""Viterbi: the best path through a lattice, by dynamic programming.

δₜ(j) is the best score of a path that ends in label j at position t, and the backpointer ψₜ(j)
is the previous label on that path:

    δ₀(j) = start(j) + emission₀(j)
    δₜ(j) = maxᵢ [δₜ₋₁(i) + transition(i, j)] + emissionₜ(j)
    ψₜ(j) = argmaxᵢ [δₜ₋₁(i) + transition(i, j)]

`_fill_columns` is the general recurrence. `_fill_bies_columns` is a faster special case.
"""

from typing import NamedTuple

import numpy as np

from seqcore.decode.lattice import Lattice, NoPathError, get_table_index
from seqcore.runtime.arrays import Bytes, Indices, Offsets, Scores
from seqcore.runtime.jit import inline, kernel, unsigned
from seqcore.text import bies
from seqcore.text.bies import B, E, I, S

_BIES_LABEL_COUNT = bies.LABEL_COUNT
_BIES_TRANSITION_COUNT = _BIES_LABEL_COUNT**2
_NO_BACKPOINTER = -1


class ViterbiTable(NamedTuple):
    """The best path, with the tables from which it follows."""

    path: Indices  # (positions,) the labels of each sentence's best path
    scores: Scores  # (sentences,) the score of each best path, including the end score
    table: Scores  # (positions, labels) δ
    back: Indices  # (positions, labels) the backpointers ψ; −1 where there is no previous label


def best_path(lattice: Lattice) -> Indices:
    """Return the (positions,) labels of the best path through each sentence of `lattice`.

    The lower label index wins a tie. Raise `NoPathError` if a sentence has no possible path.

    >>> best_path(Lattice.from_scores([[1, 0], [0, 3]], [[0, -5], [0, 0]])).tolist()
    [1, 1]
    """
    path = find_best_path(*lattice.to_arrays(), compute_transition_spread(lattice.transitions))
    if len(path) != len(lattice.emissions):
        raise NoPathError
    return path


def viterbi(lattice: Lattice) -> ViterbiTable:
    """Return the best path through `lattice`, with its table and backpointers.

    Raise `NoPathError` if a sentence has no possible path.
    """
    path = np.empty(len(lattice.emissions), np.int32)
    table = np.empty(lattice.emissions.shape)
    transition_spread = np.inf  # disables pruning
    if not fill_table_and_path(*lattice.to_arrays(), transition_spread, table, path):
        raise NoPathError
    backpointers = _compute_backpointers(table, lattice.transitions, lattice.offsets)
    return ViterbiTable(path, lattice.score_path(path), table, backpointers)


@kernel
def find_best_path(
    emissions: Scores,
    transitions: Scores,
    start: Scores,
    end: Scores,
    offsets: Offsets,
    transition_spread: float,
) -> Indices:
    """Return the best path, or an empty array if a sentence has none. Kernels can call this.

    The arguments are `Lattice.to_arrays()` and `compute_transition_spread(transitions)`.
    """
    path = np.empty(len(emissions), np.int32)
    table = np.empty(emissions.shape)
    has_path = fill_table_and_path(
        emissions, transitions, start, end, offsets, transition_spread, table, path
    )
    return path if has_path else path[:0]


@kernel
def compute_transition_spread(transitions: Scores) -> float:
    """Return an upper bound on the difference between two `transitions` into the same label."""
    label_count = transitions.shape[2]
    spread = 0.0
    for j in range(label_count):
        min_score = 0.0
        max_score = 0.0
        for k in range(len(transitions)):
            for i in range(label_count):
                min_score = min(min_score, transitions[k, i, j])
                max_score = max(max_score, transitions[k, i, j])
        spread = max(spread, max_score - min_score)
    return spread


@kernel
def fill_table_and_path(
    emissions: Scores,
    transitions: Scores,
    start: Scores,
    end: Scores,
    offsets: Offsets,
    transition_spread: float,
    table: Scores,
    path: Indices,
) -> bool:
    """Fill `table` with δ and `path` with the best path. Return whether each sentence has one.

    The other arguments are those of `find_best_path`. If `has_bies_transitions(transitions)`, then
    `table` can be `emissions` itself.
    """
    label_count = len(start)
    is_bies = has_bies_transitions(transitions)
    # Only the BIES case stores backpointers. With many labels, it is faster to recompute the
    # backpointers on the best path than to store all of them.
    backpointers = np.empty((len(path) if is_bies else 0, _BIES_LABEL_COUNT), np.uint8)
    has_path = True
    for sentence_index in range(len(offsets) - 1):
        first = offsets[sentence_index]
        last = offsets[sentence_index + 1] - 1
        if last < first:
            continue

        # δ₀(j) = start(j) + emission₀(j)
        for j in range(label_count):
            table[first, j] = start[j] + emissions[first, j]
        if is_bies:
            _fill_bies_columns(emissions, transitions, table, backpointers, first, last)
        else:
            _fill_columns(emissions, transitions, table, first, last, transition_spread)

        # Select the best last label, and follow the backpointers from it.
        best_score = -np.inf
        label = 0
        for j in range(label_count):
            score = table[last, j] + end[j]
            if score > best_score:
                best_score = score
                label = j
        has_path &= best_score > -np.inf
        path[last] = label
        for t in range(last, first, -1):
            if is_bies:
                label = backpointers[unsigned(t), unsigned(label)]
            else:
                label = _find_predecessor(table, transitions, t, label)
            path[unsigned(t - 1)] = label
    return has_path


@inline
def _fill_columns(
    emissions: Scores,
    transitions: Scores,
    table: Scores,
    first: int,
    last: int,
    transition_spread: float,
) -> None:
    """Fill `table` with δ for the positions after `first`, up to and including `last`."""
    # δₜ(j) = maxᵢ [δₜ₋₁(i) + transition(i, j)] + emissionₜ(j)
    label_count = table.shape[1]
    for t in range(first + 1, last + 1):
        k = get_table_index(transitions, t)
        best_previous_score = -np.inf
        for j in range(label_count):
            table[t, j] = -np.inf
            best_previous_score = _select_max(best_previous_score, table[t - 1, j])
        for i in range(label_count):
            previous_score = table[t - 1, i]
            # Exact pruning: no transition can make a lower score the best predecessor.
            if previous_score >= best_previous_score - transition_spread:
                for j in range(label_count):
                    table[t, j] = _select_max(table[t, j], previous_score + transitions[k, i, j])
        for j in range(label_count):
            table[t, j] += emissions[t, j]


@inline
def has_bies_transitions(transitions: Scores) -> bool:
    """Return whether there are four labels, and each transition that BIES forbids is −∞."""
    if transitions.shape[1] != _BIES_LABEL_COUNT:
        return False
    for k in range(len(transitions)):
        for i in range(_BIES_LABEL_COUNT):
            for j in range(_BIES_LABEL_COUNT):
                is_word_open = i < E  # B or I
                continues_word = B < j < S  # I or E
                if is_word_open != continues_word and transitions[k, i, j] > -np.inf:
                    return False
    return True


@inline
def _fill_bies_columns(
    emissions: Scores,
    transitions: Scores,
    table: Scores,
    backpointers: Bytes,
    first: int,
    last: int,
) -> None:
    """Do what `_fill_columns` does for BIES labels, and also fill `backpointers`.

    Each label has only two predecessors, so the recurrence is unrolled and branch-free, and the
    previous column stays in registers.
    """
    flat_emissions = emissions.flat
    flat_transitions = transitions.flat
    flat_table = table.flat
    flat_backpointers = backpointers.flat

    def fill_cell(t: int, j: int, i: int, first_delta: float, second_delta: float) -> float:
        """Store and return δₜ(j), from the δₜ₋₁ of its two predecessors i and i + 1."""
        table_start = _BIES_TRANSITION_COUNT * get_table_index(transitions, t)
        transition_index = table_start + _BIES_LABEL_COUNT * i + j
        cell_index = unsigned(_BIES_LABEL_COUNT * t + j)
        first_score = first_delta + flat_transitions[unsigned(transition_index)]
        second_score = (
            second_delta + flat_transitions[unsigned(transition_index + _BIES_LABEL_COUNT)]
        )
        flat_backpointers[cell_index] = i + (second_score > first_score)
        delta = _select_max(second_score, first_score) + flat_emissions[cell_index]
        flat_table[cell_index] = delta
        return delta

    delta_b = table[first, B]
    delta_i = table[first, I]
    delta_e = table[first, E]
    delta_s = table[first, S]
    for t in range(first + 1, last + 1):
        # The assignment is simultaneous, because each cell reads the previous column.
        delta_b, delta_i, delta_e, delta_s = (
            fill_cell(t, B, E, delta_e, delta_s),
            fill_cell(t, I, B, delta_b, delta_i),
            fill_cell(t, E, B, delta_b, delta_i),
            fill_cell(t, S, E, delta_e, delta_s),
        )


@inline
def _select_max(left: float, right: float) -> float:
    # This compiles to one instruction, whereas max() also tests for NaN.
    return left if left > right else right  # noqa: FURB136


@inline
def _find_predecessor(table: Scores, transitions: Scores, t: int, j: int) -> int:
    # ψₜ(j) = argmaxᵢ [δₜ₋₁(i) + transition(i, j)]
    k = get_table_index(transitions, t)
    best_score = -np.inf
    best_label = 0
    for i in range(table.shape[1]):
        score = table[unsigned(t - 1), i] + transitions[unsigned(k), i, unsigned(j)]
        if score > best_score:
            best_score = score
            best_label = i
    return best_label


@kernel
def _compute_backpointers(table: Scores, transitions: Scores, offsets: Offsets) -> Indices:
    backpointers = np.full(table.shape, _NO_BACKPOINTER, np.int32)
    label_count = table.shape[1]
    for sentence_index in range(len(offsets) - 1):
        for t in range(offsets[sentence_index] + 1, offsets[sentence_index + 1]):
            for j in range(label_count):
                if table[t, j] > -np.inf:
                    backpointers[t, j] = _find_predecessor(table, transitions, t, j)
    return backpointers
