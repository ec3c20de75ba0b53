"""Fingerprints of what learned weights depend on: their base model, and the feature code."""

import functools
import hashlib
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from seqcore.features.extractor import FeatureExtractor
from seqcore.features.hashing import FeatureIndex
from seqcore.features.lexicon import Lexicon, Lexicons, jieba_lexicon
from seqcore.models.algorithm import TrainableModel
from seqcore.models.model import Model
from seqcore.models.serialization import compute_fingerprint
from seqcore.models.task import SEGMENTATION, UPOS_TAGGING, Task
from seqcore.text.sentence import Sentence

# The result of `hash_feature_code` in the releases that stored only a hash of the metadata.
FIRST_FEATURE_HASH = "31f740ba162927e7a7dc33a083f4051b8c0a97817821a02fb3277244e88f1eed"

# The probe has each type of character, characters that are folded, and words of both lexicons.
# A change to the probe makes every stored fingerprint stale.
_PROBE_WORDS = (
    "小林|在|中华人民共和国|圖書館|看|了|三十|本|书|，|２０２４|年|ＡＢＣ|𠀀|！",
    "Dr.|O’Neil|didn't|pay|$|1,250.75|for|“|e-mail|”|at|http://a.io/X|Über|sinh viên|😀",
)
_PROBE_LEXICON = frozendict({"小林": "PROPN", "本书": "NOUN", "pay": "VERB", "sinh viên": ""})
_SEPARATOR = ":"


class Fingerprint(NamedTuple):
    """The hashes of a base model and of the feature code. Projects store one with each version."""

    metadata_hash: str
    weights_hash: str | None = None  # None if the release that stored it recorded none
    feature_hash: str = FIRST_FEATURE_HASH

    @classmethod
    def from_model(cls, base: Model) -> Self:
        """Return the fingerprint of `base` under the installed feature code."""
        return cls(compute_fingerprint(base), _hash_weights(base), hash_feature_code())

    @classmethod
    def from_text(cls, text: str) -> Self:
        """Return the fingerprint that `to_text` converted to `text`."""
        return cls(*text.split(_SEPARATOR))

    def to_text(self) -> str:
        """Return the hashes as one string."""
        return _SEPARATOR.join(filter(None, self))

    def has_same_base(self, current: Fingerprint) -> bool:
        """Return whether this stored fingerprint and `current` describe the same base model."""
        has_same_weights = self.weights_hash in {None, current.weights_hash}
        return has_same_weights and self.metadata_hash == current.metadata_hash


def _hash_weights(model: Model) -> str:
    arrays = []
    for component in model.components:
        if isinstance(component.sequence_model, TrainableModel):
            tensors = component.sequence_model.to_tensors()
            arrays += [tensors[name] for name in sorted(tensors)]
    return _hash_arrays(arrays)


@functools.cache
def hash_feature_code() -> str:
    """Return a hash of the feature keys and rows of some probe sentences.

    It changes when the feature code behaves differently, but not when that code is refactored.
    """
    word_lists = [words.split("|") for words in _PROBE_WORDS]
    sentences = [Sentence.from_words(words) for words in word_lists]
    training_lexicon = Lexicon.of(_PROBE_LEXICON)
    arrays = []
    for task in (SEGMENTATION, UPOS_TAGGING):
        for external_lexicon in (None, jieba_lexicon()):
            lexicons = Lexicons(external_lexicon, training_lexicon)
            arrays += _extract_probe_features(task, sentences, lexicons)
    return _hash_arrays(arrays)


def _extract_probe_features(
    task: Task, sentences: list[Sentence], lexicons: Lexicons
) -> list[NDArray[Any]]:
    """Return the keys, block sizes and rows of each attribute's features in `sentences`."""
    names = task.attributes.names
    templates = [*names, *(f"{name}[-1]" for name in names), task.context_template]
    extractor = FeatureExtractor(task.attributes, templates, lexicons)
    batch, _gold = task.encode_gold(sentences, [], True)
    index = FeatureIndex()
    rows = extractor.lookup_rows(batch, index, grow=True)
    return [*index.get_entries(), rows]


def _hash_arrays(arrays: Iterable[NDArray[Any]]) -> str:
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()
