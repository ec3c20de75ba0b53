"""The lattice: a score for each label at each position, and for each pair of adjacent labels."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from seqcore.errors import InputError
from seqcore.i18n import _, ngettext
from seqcore.runtime.arrays import Indices, Mask, Offsets, Scores
from seqcore.runtime.jit import inline, kernel


class NoPathError(InputError):
    """Every path has a score of −∞."""

    def __init__(self, message: str | None = None) -> None:
        super().__init__(
            message or _("No path is possible: the scores and constraints exclude every path.")
        )


@dataclass(slots=True)
class Lattice:
    """Log scores for a batch of concatenated sentences. The score of a sentence's path y is

        start[y₀] + Σₜ emissions[t, yₜ] + Σₜ transitions[t, yₜ₋₁, yₜ] + end[yₙ₋₁]

    A path with a score of −∞ is impossible.
    """

    emissions: Scores  # (positions, labels)
    transitions: Scores  # (positions, from, to) into each position, or (1, from, to) if shared
    start: Scores  # (labels,)
    end: Scores  # (labels,)
    offsets: Offsets  # (sentences + 1,) the first position of each sentence
    allowed: Mask | None = None  # (positions, labels) the constraints; None allows every label

    @classmethod
    def from_scores(
        cls,
        emissions: ArrayLike,
        transitions: ArrayLike,
        start: ArrayLike | None = None,
        end: ArrayLike | None = None,
    ) -> Self:
        """Return the lattice of one sentence, or raise `InputError` if the scores are invalid.

        `emissions` has the shape (positions, labels). `transitions` has the shape (from, to), or
        (positions - 1, from, to). `start` and `end` have the shape (labels,), and default to 0.
        """
        emission_scores = np.array(emissions, np.float64, order="C")
        if emission_scores.ndim != 2 or not emission_scores.shape[1]:
            raise InputError(
                _(
                    "expected emissions of shape (positions, labels), got {shape}",
                    shape=emission_scores.shape,
                )
            )
        position_count, label_count = emission_scores.shape
        scores_by_name = {
            "emissions": emission_scores,
            "transitions": _convert_transitions(transitions, position_count, label_count),
            "start": _convert_label_scores("start", start, label_count),
            "end": _convert_label_scores("end", end, label_count),
        }
        for name, scores in scores_by_name.items():
            if not (scores < np.inf).all():
                raise InputError(
                    _("expected finite scores or −∞ in {name}, got NaN or +∞", name=name)
                )
        offsets = np.array([0, position_count], np.int64)
        return cls(**scores_by_name, offsets=offsets, allowed=None)

    def apply_constraints(self, allowed: Mask) -> Self:
        """Return this lattice, further constrained by the (positions, labels) mask `allowed`."""
        if allowed.shape != self.emissions.shape:
            raise InputError(
                _(
                    "expected constraints of shape {expected_shape}, got {shape}",
                    expected_shape=self.emissions.shape,
                    shape=allowed.shape,
                )
            )
        if self.allowed is not None:
            allowed = allowed & self.allowed
        return replace(self, allowed=allowed)

    def scale_scores(self, factor: float) -> Self:
        """Return this lattice with every score multiplied by the positive number `factor`.

        The best path is unchanged. A `factor` above 1 raises its probability.
        """
        return replace(
            self,
            emissions=self.emissions * factor,
            transitions=self.transitions * factor,
            start=self.start * factor,
            end=self.end * factor,
        )

    def to_arrays(self) -> tuple[Scores, Scores, Scores, Scores, Offsets]:
        """Return (emissions, transitions, start, end, offsets), the arguments for a kernel.

        A label that the constraints exclude has an emission score of −∞.
        """
        emissions = self.emissions
        if self.allowed is not None:
            emissions = apply_mask(emissions, self.allowed)
        return emissions, self.transitions, self.start, self.end, self.offsets

    def get_sentence_scores(self) -> tuple[Scores, Scores, Scores, Scores]:
        """Return `to_arrays()` without the offsets, for a decoder that takes only one sentence."""
        sentence_count = len(self.offsets) - 1
        if sentence_count != 1:
            raise InputError(
                _("expected a lattice of one sentence, got {count}", count=sentence_count)
            )
        if not len(self.emissions):
            raise InputError(_("expected a sentence that is not empty"))
        return self.to_arrays()[:4]

    def score_path(self, path: Indices) -> Scores:
        """Return the (sentences,) scores of `path`, which has a label index for each position."""
        path = np.array(path, np.int32)
        position_count, label_count = self.emissions.shape
        if path.shape != (position_count,) or not ((path >= 0) & (path < label_count)).all():
            raise InputError(
                ngettext(
                    "expected a path of {count} label from 0 to {max_label}, got {path}",
                    "expected a path of {count} labels from 0 to {max_label}, got {path}",
                    position_count,
                    max_label=label_count - 1,
                    path=np.array2string(path, threshold=10, separator=", "),
                )
            )
        return _score_paths(*self.to_arrays(), path)


def _convert_transitions(transitions: ArrayLike, position_count: int, label_count: int) -> Scores:
    """Return `transitions` in the shape of `Lattice.transitions`, or raise `InputError`."""
    scores = np.array(transitions, np.float64, order="C")
    shared_shape = (label_count, label_count)
    positional_shape = (position_count - 1, label_count, label_count)
    if scores.shape == shared_shape:
        return scores[None]
    if scores.shape == positional_shape:
        unused_table = np.zeros((1, *shared_shape))  # no transition leads into position 0
        return np.concatenate([unused_table, scores])
    raise InputError(
        _(
            "expected transitions of shape {shared_shape} or {positional_shape}, got {shape}",
            shared_shape=shared_shape,
            positional_shape=positional_shape,
            shape=scores.shape,
        )
    )


def _convert_label_scores(name: str, values: ArrayLike | None, label_count: int) -> Scores:
    """Return `values`, the argument called `name`, as an array with one score for each label."""
    scores = np.zeros(label_count) if values is None else np.array(values, np.float64)
    if scores.shape != (label_count,):
        raise InputError(
            _(
                "expected {name} of shape {expected_shape}, got {shape}",
                name=name,
                expected_shape=(label_count,),
                shape=scores.shape,
            )
        )
    return scores


@inline
def get_table_index(transitions: Scores, t: int) -> int:
    """Return the index of the table in `transitions` that leads into position `t`."""
    return t if len(transitions) > 1 else 0


@kernel
def apply_mask(emissions: Scores, allowed: Mask) -> Scores:
    """Return a copy of `emissions` with −∞ wherever `allowed` is false."""
    masked_emissions = np.empty(emissions.shape)
    source = emissions.ravel()
    is_allowed = allowed.ravel()
    target = masked_emissions.ravel()
    for i in range(len(source)):
        target[i] = source[i] if is_allowed[i] else -np.inf
    return masked_emissions


@kernel
def _score_paths(
    emissions: Scores,
    transitions: Scores,
    start: Scores,
    end: Scores,
    offsets: Offsets,
    path: Indices,
) -> Scores:
    scores = np.zeros(len(offsets) - 1)
    for sentence_index in range(len(scores)):
        first = offsets[sentence_index]
        last = offsets[sentence_index + 1] - 1
        for t in range(first, last + 1):
            if t == first:
                transition = start[path[t]]
            else:
                transition = transitions[get_table_index(transitions, t), path[t - 1], path[t]]
            end_score = end[path[t]] if t == last else 0.0
            scores[sentence_index] += transition + emissions[t, path[t]] + end_score
    return scores
