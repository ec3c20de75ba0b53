"""The baselines that trained models are compared with: dictionary segmenters and most-frequent-tag.

A baseline has no files of its own. It is built from jieba's word list, or from an HMM starter.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from seqcore.decode import Lattice
from seqcore.i18n import _
from seqcore.models.base import SequenceModel
from seqcore.models.dictionary import Dictionary, load_jieba_dictionary
from seqcore.models.hmm import Hmm
from seqcore.models.linear import split_transitions
from seqcore.models.metadata import ModelMetadata
from seqcore.models.model import Component, hash_words
from seqcore.models.registry import get_algorithm
from seqcore.models.segmenter import Segmenter
from seqcore.models.task import SEGMENTATION
from seqcore.models.word_graph import METHODS, Method, WordGraph
from seqcore.runtime.arrays import Mask
from seqcore.text import bies
from seqcore.text.batch import Batch, CharBatch
from seqcore.text.sentence import is_chinese

_MOST_FREQUENT_TAG = "most-frequent-tag"
_DICTIONARY_BASELINES = frozendict({f"zh-seg:{method.name}": method for method in METHODS})
# Each baseline's name, with the HMM starter whose counts it uses.
_TAG_BASELINES = frozendict(
    {f"{name}:{_MOST_FREQUENT_TAG}": f"{name}:hmm" for name in ("zh-upos", "en-upos", "en-xpos")}
)
BASELINE_NAMES = (*_DICTIONARY_BASELINES, *_TAG_BASELINES)

# The score of a label that a method did not choose. It is finite, so that a rule can override it.
_OTHER_LABEL_SCORE = -100.0


@dataclass
class DictionaryMatcher(SequenceModel):
    """Gives each character its BIES label in the words that `method` finds in `dictionary`."""

    dictionary: Dictionary
    method: Method

    def build_lattice(self, batch: Batch) -> Lattice:
        """Return scores for `batch` under which the method's words are the best path."""
        labels = []
        for graph in WordGraph.iter_graphs(self.dictionary, cast("CharBatch", batch)):
            for span in self.method.find_words(graph):
                length = len(graph.get_text(span))
                labels += [bies.S] if length == 1 else [bies.B, *[bies.I] * (length - 2), bies.E]
        emissions = np.full((len(labels), bies.LABEL_COUNT), _OTHER_LABEL_SCORE)
        emissions[np.arange(len(labels)), labels] = 0
        transitions = split_transitions(SEGMENTATION.create_transitions(bies.LABEL_COUNT))
        return Lattice(emissions, *transitions, batch.offsets)


class DictionarySegmenter(Segmenter):
    """A segmenter whose vocabulary is jieba's word list."""

    def is_in_vocabulary(self, words: Sequence[str]) -> Mask:
        """Return whether each of `words` is listed, or is not Chinese and so needs no entry.

        The segmentation rules find numbers and punctuation, which would inflate the OOV recall.
        """
        get_count = load_jieba_dictionary().get_count
        return np.array([get_count(word) > 0 or not is_chinese(word) for word in words], np.bool_)


@dataclass
class MostFrequentTag(SequenceModel):
    """Gives each word the tag that it has most often in the counts of `hmm`, in any context."""

    hmm: Hmm

    def build_lattice(self, batch: Batch) -> Lattice:
        """Return log P(tag | word) for the words of `batch`, with no transition scores."""
        # Each fraction is below 1, so it only decides ties and the tag of an unseen word.
        tag_fractions = self.hmm.label_counts / self.hmm.label_counts.sum()
        counts = self.hmm.get_symbol_counts(batch) + tag_fractions
        emissions = np.log(counts / counts.sum(axis=1, keepdims=True))
        transitions = split_transitions(self.hmm.metadata.create_transitions())
        return Lattice(emissions, *transitions, batch.offsets)


def describe_baselines(starters: Mapping[str, ModelMetadata]) -> dict[str, ModelMetadata]:
    """Return the metadata of each baseline, by name, given that of the `starters`."""
    baselines = {}
    for name, method in _DICTIONARY_BASELINES.items():
        baselines[name] = ModelMetadata(SEGMENTATION, method.name, list(bies.LABELS), name)
    for name, hmm_name in _TAG_BASELINES.items():
        hmm_metadata = starters[hmm_name]
        baselines[name] = ModelMetadata(
            hmm_metadata.task,
            _MOST_FREQUENT_TAG,
            hmm_metadata.labels,
            name,
            spaced=hmm_metadata.spaced,
            segmenter=hmm_metadata.segmenter,
            folds_script=hmm_metadata.folds_script,
        )
    return baselines


def get_display_title(metadata: ModelMetadata) -> str:
    """Return the name in `metadata`, with the translated title of its baseline or algorithm."""
    name = metadata.name
    if name in _DICTIONARY_BASELINES:
        return f"{name} · {_(_DICTIONARY_BASELINES[name].title)}"
    if name in _TAG_BASELINES:
        return f"{name} · {_('Most frequent tag')}"
    return f"{name} · {_(get_algorithm(metadata.algorithm).title)}"


def create_baseline(metadata: ModelMetadata, load_starter: Callable[[str], Component]) -> Component:
    """Return the baseline with `metadata`, which `describe_baselines` has returned.

    `load_starter` loads the HMM of a tagger. It is injected, because `loading` imports this module.
    """
    name = metadata.name
    if name in _DICTIONARY_BASELINES:
        matcher = DictionaryMatcher(load_jieba_dictionary(), _DICTIONARY_BASELINES[name])
        return DictionarySegmenter(metadata, matcher, vocabulary=hash_words([]))
    tagger = load_starter(_TAG_BASELINES[name])
    sequence_model = MostFrequentTag(cast("Hmm", tagger.sequence_model))
    return replace(tagger, metadata=metadata, sequence_model=sequence_model)
