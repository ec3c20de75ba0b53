"""Batches of sentences with similar lengths, so that little of a batch is padding."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from seqcore.runtime.arrays import Indices, Offsets

# Lengths are scaled by a random factor in this range, so that each epoch has different batches.
_LENGTH_JITTER = (0.9, 1.1)


def create_length_mask(lengths: Tensor, max_length: int) -> Tensor:
    """Return a (len(lengths), max_length) mask that is False at the padding of each sequence."""
    return torch.arange(max_length, device=lengths.device) < lengths[:, None]


def group_by_length(
    lengths: Offsets, max_positions: int, rng: np.random.Generator | None = None
) -> list[list[int]]:
    """Return buckets of indices into `lengths`, each with at most `max_positions` after padding.

    A longer sentence gets its own bucket, and an empty sentence gets none. If `rng` is given,
    it randomizes the members and the order of the buckets.
    """
    jitter = rng.uniform(*_LENGTH_JITTER, len(lengths)) if rng else 1
    buckets: list[list[int]] = []
    max_length = 0
    for sentence_index in np.argsort(lengths * jitter, kind="stable").tolist():
        length = lengths[sentence_index]
        if length == 0:
            continue
        max_length = max(max_length, length)
        if buckets and (len(buckets[-1]) + 1) * max_length <= max_positions:
            buckets[-1].append(sentence_index)
        else:
            buckets.append([sentence_index])
            max_length = length
    if rng:
        rng.shuffle(buckets)
    return buckets


class InputGroup(NamedTuple):
    """Consecutive columns of the encoder's input. Position t has row `indices[t]` of `table`."""

    table: Tensor  # (rows, size)
    indices: Tensor  # (positions,)

    @classmethod
    def from_vectors(cls, vectors: Tensor) -> Self:
        """Return the group in which each position has its own row of `vectors`."""
        return cls(vectors, torch.arange(len(vectors), device=vectors.device))


@dataclass
class NetworkInputs:
    """One batch of sentences, whose positions are concatenated."""

    ids: Tensor  # (positions, inputs), from `Vocabulary.encode_batch`
    symbols: Sequence[Sequence[str]]  # each sentence's words or characters

    def list_lengths(self) -> list[int]:
        """Return the number of positions in each sentence."""
        return [len(sentence) for sentence in self.symbols]

    @functools.cached_property
    def lengths(self) -> Tensor:
        """The result of `list_lengths`, on the device of `ids`."""
        return torch.tensor(self.list_lengths(), device=self.ids.device)

    @functools.cached_property
    def mask(self) -> Tensor:
        """A (sentences, max_length) mask that is False at the padding of each sentence."""
        return create_length_mask(self.lengths, max(self.list_lengths()))

    def pad_vectors(self, vectors: Tensor) -> Tensor:
        """Return (positions, size) `vectors` as (sentences, max_length, size), padded with 0."""
        zeros = vectors.new_zeros(*self.mask.shape, vectors.shape[-1])
        return zeros.index_put((self.mask,), vectors)


@dataclass
class EncodedSentences:
    """Any number of sentences as vocabulary ids, from which batches are taken."""

    ids: Indices  # (positions, inputs)
    symbols: Sequence[str]  # (positions,) words or characters
    offsets: Offsets  # (sentences + 1,)

    @property
    def lengths(self) -> Offsets:
        """The number of positions in each sentence."""
        return self.offsets[1:] - self.offsets[:-1]

    def iter_batches(
        self, buckets: list[list[int]], device: torch.device
    ) -> Iterator[tuple[Offsets, NetworkInputs]]:
        """Yield the position indices of each of `buckets`, with its inputs on `device`."""
        for bucket in buckets:
            spans = [(self.offsets[i], self.offsets[i + 1]) for i in bucket]
            positions = np.concatenate([np.arange(start, end) for start, end in spans])
            ids = torch.from_numpy(self.ids[positions].astype(np.int64)).to(device)
            symbols = [self.symbols[start:end] for start, end in spans]
            yield positions, NetworkInputs(ids, symbols)
