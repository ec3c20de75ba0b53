"""The features that add up to a score, with their readable names and their weights."""

from typing import NamedTuple

import numpy as np

from seqcore.explain.decoding import Decoding
from seqcore.models.word_beam.features import (
    WORD_TEMPLATE_COUNT,
    describe_word_features,
    fill_word_keys,
    hash_inner_bigram,
)
from seqcore.models.word_beam.model import WordBeam
from seqcore.models.word_beam.search import get_feature_weight
from seqcore.runtime.arrays import Offsets, Scores, Slots, Weights
from seqcore.runtime.jit import kernel, signed
from seqcore.text.characters import fold_character


class Term(NamedTuple):
    """One summand of a score."""

    name: str
    weight: float


class LabelFeatures:
    """The features that add up to the emissions of `decoding`. Only linear models have any."""

    def __init__(self, decoding: Decoding) -> None:
        position_count, label_count = decoding.lattice.emissions.shape
        self.names: list[list[str]] = [[] for _ in range(position_count)]
        # (positions, templates, labels)
        self.weights: Weights = np.zeros((position_count, 0, label_count), np.float32)
        features = decoding.model.sequence_model.get_state_features()
        if features:
            self.names = features.extractor.describe_features(decoding.batch)
            rows = features.extractor.lookup_rows(decoding.batch, features.table.index)
            self.weights = features.table.weights[rows]

    def list_terms(self, position: int, label: int) -> list[Term]:
        """Return the features at `position` with a nonzero weight for `label`, highest first."""
        weights = self.weights[position, :, label].tolist()
        terms = map(Term, self.names[position], weights, strict=True)
        return sorted((term for term in terms if term.weight), key=lambda term: -term.weight)


class WordFeatures:
    """The features that the word-based segmenter of `decoding` adds to its lattice's scores."""

    def __init__(self, decoding: Decoding) -> None:
        model = decoding.model.sequence_model
        if not isinstance(model, WordBeam):
            raise TypeError(f"expected a word-based segmenter, got {type(model).__name__}")
        [(_positions, search_problem)] = model.iter_search_problems(
            decoding.batch, decoding.lattice
        )
        self.search_problem = search_problem
        self._char_codes = search_problem[0]
        self._slots = model.word_weights.index.slots
        self._weights = model.word_weights.weights
        self._text = "".join(map(fold_character, decoding.symbols))
        self._bigram_weights = _lookup_bigram_weights(
            self._char_codes, self._slots, self._weights
        ).tolist()

    def list_word_terms(self, previous_start: int, start: int, end: int) -> list[Term]:
        """Return the features with a nonzero weight of the word from `start` to `end`.

        The previous word runs from `previous_start` to `start`.
        """
        names = describe_word_features(self._text, previous_start, start, end)
        weights = _lookup_word_weights(
            self._char_codes, self._slots, self._weights, previous_start, start, end
        )
        terms = map(Term, names, weights.tolist(), strict=True)
        return [term for term in terms if term.weight]

    def get_bigram_term(self, position: int) -> Term:
        """Return the feature for appending the character at `position` to the word before it."""
        name = f"inside={self._text[position - 1]}|{self._text[position]}"
        return Term(name, self._bigram_weights[position])


@kernel
def _lookup_word_weights(
    char_codes: Offsets, slots: Slots, weights: Weights, previous_start: int, start: int, end: int
) -> Scores:
    keys = np.empty(WORD_TEMPLATE_COUNT, np.uint32)
    fill_word_keys(char_codes, previous_start, start, end, keys)
    return np.array([get_feature_weight(slots, weights, signed(key)) for key in keys])


@kernel
def _lookup_bigram_weights(char_codes: Offsets, slots: Slots, weights: Weights) -> Scores:
    bigram_weights = np.empty(len(char_codes) - 1)
    for t in range(len(bigram_weights)):
        bigram_weights[t] = get_feature_weight(slots, weights, hash_inner_bigram(char_codes, t))
    return bigram_weights
