"""The exact n best paths: Viterbi with n entries in each cell of the table."""

import numpy as np

from seqcore.decode.lattice import Lattice, NoPathError, get_table_index
from seqcore.errors import InputError
from seqcore.i18n import _
from seqcore.runtime.arrays import Indices, Scores
from seqcore.runtime.jit import kernel

MAX_PATH_COUNT = 10_000


def nbest(lattice: Lattice, n: int) -> tuple[Indices, Scores]:
    """Return the `n` best paths through the one sentence of `lattice`, and their scores.

    The paths have the shape (n, positions), and the best is first. There are fewer than `n` rows
    if fewer paths are possible.
    """
    if not 1 <= n <= MAX_PATH_COUNT:
        raise InputError(
            _("expected 1 to {max_count} best paths, got {n}", max_count=MAX_PATH_COUNT, n=n)
        )
    paths, scores = _find_best_paths(*lattice.get_sentence_scores(), n)
    is_possible = scores > -np.inf
    if scores[0] == -np.inf:
        raise NoPathError
    return paths[is_possible], scores[is_possible]


@kernel
def _find_best_paths(
    emissions: Scores, transitions: Scores, start: Scores, end: Scores, path_count: int
) -> tuple[Indices, Scores]:
    position_count, label_count = emissions.shape
    # δₜ(j, r) is the score of the path of rank r into label j at position t.
    previous_column = np.full((label_count, path_count), -np.inf)
    column = np.empty((label_count, path_count))
    # A backpointer is `label * path_count + rank`. The extra position is for the end scores.
    backpointers = np.zeros((position_count + 1, label_count, path_count), np.int32)
    for j in range(label_count):
        previous_column[j, 0] = start[j] + emissions[0, j]
    for t in range(1, position_count):
        for j in range(label_count):
            incoming_transitions = transitions[get_table_index(transitions, t), :, j]
            _merge_ranked_paths(
                previous_column, incoming_transitions, column[j], backpointers[t, j]
            )
            for rank in range(path_count):
                column[j, rank] += emissions[t, j]
        previous_column, column = column, previous_column

    paths = np.zeros((path_count, position_count), np.int32)
    scores = np.empty(path_count)
    _merge_ranked_paths(previous_column, end, scores, backpointers[position_count, 0])
    for rank in range(path_count):
        backpointer = backpointers[position_count, 0, rank]
        for t in range(position_count - 1, -1, -1):
            label = backpointer // path_count
            paths[rank, t] = label
            backpointer = backpointers[t, label, backpointer % path_count]
    return paths, scores


@kernel
def _merge_ranked_paths(
    column: Scores, transitions: Scores, best_scores: Scores, backpointers: Indices
) -> None:
    """Fill `best_scores` and `backpointers` with the largest `column[i, r] + transitions[i]`.

    Each row of `column` is in descending order, so this is a k-way merge of the rows.
    """
    label_count, path_count = column.shape
    next_ranks = np.zeros(label_count, np.int64)
    for rank in range(path_count):
        best_scores[rank] = -np.inf
        best_label = 0
        for i in range(label_count):
            score = column[i, next_ranks[i]] + transitions[i]
            if score > best_scores[rank]:
                best_scores[rank] = score
                best_label = i
        backpointers[rank] = best_label * path_count + next_ranks[best_label]
        next_ranks[best_label] += 1
