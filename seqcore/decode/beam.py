"""Beam search: extend each candidate path by every label, and keep the `width` best."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seqcore.decode.lattice import Lattice, NoPathError
from seqcore.errors import InputError
from seqcore.i18n import _
from seqcore.runtime.arrays import Indices, Scores

MAX_BEAM_WIDTH = 4096


class BeamStep(NamedTuple):
    """The candidates at one position, in descending order of score."""

    parents: Indices  # the rank, in the previous step, of the candidate that each one extends
    choices: Indices  # the label; in word-based search, whether a new word starts
    scores: Scores  # the score of the whole prefix; the last step includes the end score


@dataclass(slots=True)
class BeamTrace:
    """Every candidate of a search. Each step keeps its first `width`, and prunes the others."""

    width: int
    steps: list[BeamStep]

    def backtrack_choices(self, step: int = -1, rank: int = 0) -> list[int]:
        """Return the choices that lead to the candidate of `rank` in `step`.

        The defaults select the result of the search: the best candidate of the last step.
        """
        step_count = step % len(self.steps) + 1
        choices = []
        for beam_step in reversed(self.steps[:step_count]):
            choices.append(int(beam_step.choices[rank]))
            rank = beam_step.parents[rank]
        return choices[::-1]

    @property
    def score(self) -> float:
        """The score of the best complete path that the search found."""
        return float(self.steps[-1].scores[0])


def validate_beam_width(width: int) -> int:
    """Return `width`, or raise `InputError` if it is not from 1 to `MAX_BEAM_WIDTH`."""
    if not 1 <= width <= MAX_BEAM_WIDTH:
        raise InputError(
            _(
                "expected a beam width from 1 to {max_width}, got {width}",
                max_width=MAX_BEAM_WIDTH,
                width=width,
            )
        )
    return width


def beam_search(lattice: Lattice, width: int) -> BeamTrace:
    """Search the one sentence of `lattice` with a beam of `width`, and return the trace.

    Unlike Viterbi, beam search does not merge candidates that end in the same label.
    """
    emissions, transitions, start, end = lattice.get_sentence_scores()
    position_count, label_count = emissions.shape
    trace = BeamTrace(validate_beam_width(width), [])
    for t in range(position_count):
        # `scores` has the shape (kept candidates, labels).
        if t == 0:
            scores = start[None]
        else:
            previous_labels = trace.steps[-1].choices[:width].astype(int)
            previous_scores = trace.steps[-1].scores[:width]
            transition_table = transitions[t % len(transitions)]  # shared, or one per position
            scores = previous_scores[:, None] + transition_table[previous_labels]
        end_scores = end if t == position_count - 1 else 0
        flat_scores = (scores + emissions[t] + end_scores).ravel()
        candidate_count = np.isfinite(flat_scores).sum()
        if candidate_count == 0:
            raise NoPathError
        order = np.argsort(-flat_scores, kind="stable")[:candidate_count].astype(np.int32)
        parents, labels = np.divmod(order, label_count)
        trace.steps.append(BeamStep(parents, labels, flat_scores[order]))
    return trace
