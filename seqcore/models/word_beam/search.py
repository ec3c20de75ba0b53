"""Beam search over words. Each character extends a candidate's last word, or starts a new word.

A candidate's score is that of its BIES labels on a lattice, plus the weights of its word features.
A character's label depends on the choice for the next character, so it is scored one step later.

Numba compiles a separate version of a function for each literal argument. To avoid that, callers
pass `signed(0)` for 0, and a comparison for True or False.
"""

import numpy as np

from seqcore.features.hashing import KEY_SHIFT, ROW_MASK, probe_slot
from seqcore.models.word_beam.features import WORD_TEMPLATE_COUNT, fill_word_keys, hash_inner_bigram
from seqcore.runtime.arrays import Codes, Indices, Offsets, Scores, Slots, Weights
from seqcore.runtime.jit import inline, kernel, signed
from seqcore.text.bies import B, E, I, S

# The inputs of the search for one sentence: the table from `build_hash_prefixes`; the lattice's
# emission, transition, start and end scores; the index slots and the weights of the word
# features; and a buffer for one word's keys.
type SearchProblem = tuple[Offsets, Scores, Scores, Scores, Scores, Slots, Weights, Codes]

# The fields of a candidate: the starts of its last two words, and its parent's rank.
PREVIOUS_START = 0
WORD_START = 1
PARENT_RANK = 2
_FIELD_COUNT = 3


@inline
def find_feature_row(slots: Slots, key: int) -> int:
    """Return the row of `key` in the index `slots`, or 0 if the key is missing."""
    return signed(slots[probe_slot(slots, key, key, KEY_SHIFT)] & ROW_MASK)


@inline
def get_feature_weight(slots: Slots, weights: Weights, key: int) -> float:
    """Return the weight of the word feature `key`, or 0 if the index `slots` lacks it."""
    return float(weights[find_feature_row(slots, key), 0])


@inline
def score_word(
    prefixes: Offsets,
    slots: Slots,
    weights: Weights,
    keys: Codes,
    previous_start: int,
    start: int,
    stop: int,
) -> float:
    """Return the summed feature weights of the word from `start` to `stop`. `keys` is a buffer."""
    fill_word_keys(prefixes, previous_start, start, stop, keys)
    total = 0.0
    for k in range(WORD_TEMPLATE_COUNT):
        total += get_feature_weight(slots, weights, signed(keys[k]))
    return total


@inline
def get_label(word_start: int, t: int, ends_word: bool) -> int:
    """Return the BIES label of character `t`, in a word that starts at `word_start`."""
    if t == word_start:
        return S if ends_word else B
    return E if ends_word else I


@inline
def _score_label(
    problem: SearchProblem, previous_start: int, word_start: int, t: int, ends_word: bool
) -> float:
    """Return the emission score of character `t`, plus the transition score into its label."""
    _, emissions, transitions, start_scores, _, _, _, _ = problem
    label = get_label(word_start, t, ends_word)
    if t == 0:
        return float(start_scores[label] + emissions[0, label])
    if t == word_start:
        previous_label = get_label(previous_start, t - 1, True)
    else:
        previous_label = get_label(word_start, t - 1, False)
    return float(transitions[0, previous_label, label] + emissions[t, label])


@inline
def score_step(
    problem: SearchProblem, previous_start: int, word_start: int, t: int, starts_word: bool
) -> float:
    """Return the score that the choice `starts_word` for character `t` adds to a candidate.

    The candidate's last two words start at `previous_start` and `word_start`.
    """
    prefixes, emissions, _, _, end_scores, slots, weights, keys = problem
    total = 0.0
    if t:
        total = _score_label(problem, previous_start, word_start, t - 1, starts_word)
        if total == -np.inf:
            return total
        if starts_word:
            total += score_word(prefixes, slots, weights, keys, previous_start, word_start, t)
            previous_start = word_start
            word_start = t
        else:
            total += get_feature_weight(slots, weights, hash_inner_bigram(prefixes, t))
    if t == len(emissions) - 1:  # the end of the sentence completes the last word
        label_score = _score_label(problem, previous_start, word_start, t, True)
        total += label_score + end_scores[get_label(word_start, t, True)]
        total += score_word(prefixes, slots, weights, keys, previous_start, word_start, t + 1)
    return total


@kernel
def search_words(problem: SearchProblem, width: int) -> tuple[Indices, Scores]:
    """Return each step's candidates, best first, and their scores.

    The shapes are (positions, 2 · `width`, fields) and (positions, 2 · `width`). Only the first
    `width` candidates of a step are extended. An unused rank has the score −∞.
    """
    length = len(problem[1])
    candidates = np.zeros((length, 2 * width, _FIELD_COUNT), np.int32)
    scores = np.full((length, 2 * width), -np.inf)
    zero = signed(0)
    scores[0, 0] = score_step(problem, zero, zero, zero, length > 0)
    for t in range(1, length):
        candidate_count = 0
        for parent_rank in range(width):
            if scores[t - 1, parent_rank] == -np.inf:
                break
            previous_start = signed(candidates[t - 1, parent_rank, PREVIOUS_START])
            word_start = signed(candidates[t - 1, parent_rank, WORD_START])
            for starts_word in (False, True):
                step_score = score_step(problem, previous_start, word_start, t, starts_word)
                score = scores[t - 1, parent_rank] + step_score
                rank = candidate_count
                while rank and scores[t, rank - 1] < score:  # insertion sort
                    scores[t, rank] = scores[t, rank - 1]
                    for field in range(_FIELD_COUNT):
                        candidates[t, rank, field] = candidates[t, rank - 1, field]
                    rank -= 1
                scores[t, rank] = score
                candidates[t, rank, PARENT_RANK] = parent_rank
                candidates[t, rank, PREVIOUS_START] = word_start if starts_word else previous_start
                candidates[t, rank, WORD_START] = t if starts_word else word_start
                candidate_count += 1
    return candidates, scores


@kernel
def backtrack_labels(candidates: Indices, step: int) -> Indices:
    """Return the BIES labels of the best of `candidates` at `step`, with its last word ended."""
    path = np.empty(step + 1, np.int32)
    rank = 0
    ends_word = True
    for t in range(step, -1, -1):
        word_start = candidates[t, rank, WORD_START]
        path[t] = get_label(word_start, t, ends_word)
        rank = candidates[t, rank, PARENT_RANK]
        ends_word = word_start == t
    return path


@kernel
def compute_best_score(problem: SearchProblem) -> float:
    """Return the score that an unbounded beam would find for `problem`, in cubic time.

    Candidates with the same last two words gain the same scores from then on, so only the best
    of them is kept.
    """
    length = len(problem[1])
    zero = signed(0)
    best_scores = np.full((length, length), -np.inf)  # [previous start i, word start j]
    best_scores[0, 0] = score_step(problem, zero, zero, zero, length > 0)
    for t in range(1, length):
        for j in range(t):
            for i in range(max(j, 1)):
                if best_scores[i, j] > -np.inf:
                    split_score = best_scores[i, j] + score_step(problem, i, j, t, t > 0)  # True
                    best_scores[j, t] = max(best_scores[j, t], split_score)
                    best_scores[i, j] += score_step(problem, i, j, t, t < 0)  # False
    return float(np.max(best_scores))


@kernel
def score_prefixes(problem: SearchProblem, path: Indices) -> Scores:
    """Return the score at each step of the candidate that follows the BIES labels in `path`."""
    scores = np.empty(len(path))
    previous_start = signed(0)
    word_start = signed(0)
    total = 0.0
    for t in range(len(path)):
        starts_word = path[t] == B or path[t] == S
        total += score_step(problem, previous_start, word_start, t, starts_word)
        scores[t] = total
        if starts_word:
            previous_start = word_start
            word_start = t
    return scores
