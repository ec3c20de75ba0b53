"""The tasks that a model can have, with everything that differs between them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from seqcore.errors import InputError
from seqcore.features.defaults import (
    TemplateSelector,
    select_character_templates,
    select_word_templates,
)
from seqcore.features.extractor import CHARACTER_ATTRIBUTES, WORD_ATTRIBUTES, AttributeSet
from seqcore.i18n import N_, _
from seqcore.runtime.arrays import Indices, Scores
from seqcore.text import bies
from seqcore.text.batch import UNKNOWN_LABEL, Batch, CharBatch, WordBatch
from seqcore.text.sentence import Sentence
from seqcore.text.tag_sets import PENN, UPOS

# Takes sentences, the model's labels and `spaces_in_words`. Returns a batch and its gold labels.
type GoldEncoder = Callable[[Sequence[Sentence], Sequence[str], bool], tuple[Batch, Indices]]


@dataclass(frozen=True, eq=False, repr=False)
class Task:
    """What a model labels, and how its labels are learned, written and evaluated."""

    name: str  # stored in model.json
    title: str
    unit: Literal["character", "word"]  # what one position of the lattice is
    finds_words: bool  # whether the input is raw text, as opposed to a list of words
    learns_tags: bool  # whether the gold labels are the tags of the words
    accepts_partial_sentences: bool  # whether it can train on a sentence that lacks some words
    fixed_labels: tuple[str, ...]  # empty if the labels come from the training data
    standard_tags: tuple[str, ...]
    conllu_column: str  # the CoNLL-U column that holds the tags
    metric: str  # the key of the main score
    metric_title: str
    oov_metric: str  # the key of the score on out-of-vocabulary words
    labels_per_error: int  # how many labels one mistake changes
    attributes: AttributeSet
    select_templates: TemplateSelector
    context_template: str  # nearly unique to one position of one sentence
    get_input: Callable[[Sentence], str | tuple[str, ...]]  # what the model reads of a sentence
    encode_gold: GoldEncoder
    # Takes the label count. Returns (labels + 1, labels + 1) transition scores: 0, or −∞ for a
    # pair that cannot occur. The last row has the start scores, and the last column the end scores.
    create_transitions: Callable[[int], Scores]

    def get_gold_tags(self, sentence: Sentence) -> Sequence[str | None]:
        """Return the tags of `sentence` that this task learns. None is an unknown tag."""
        return sentence.tags if self.learns_tags else ()

    def has_gold_labels(self, sentences: Sequence[Sentence]) -> bool:
        """Return False if this task learns tags and no word of `sentences` has one."""
        return not self.learns_tags or any(any(sentence.tags) for sentence in sentences)

    def __repr__(self) -> str:
        return f"Task({self.name!r})"

    def __reduce__(self) -> tuple[Callable[[str], Task], tuple[str]]:
        # Tasks are compared by identity, so unpickling must return the existing instance.
        return get_task, (self.name,)


def _encode_boundaries(
    sentences: Sequence[Sentence], _labels: Sequence[str], spaces_in_words: bool
) -> tuple[Batch, Indices]:
    texts = [sentence.text for sentence in sentences]
    batch = CharBatch.from_texts(texts, spaces_in_words=spaces_in_words)
    return batch, bies.encode_gold_labels(batch, sentences)


def _encode_tags(
    sentences: Sequence[Sentence], labels: Sequence[str], _spaces_in_words: bool
) -> tuple[Batch, Indices]:
    label_indices: dict[str | None, int] = {label: i for i, label in enumerate(labels)}
    tags = [token.tag for sentence in sentences for token in sentence.tokens]
    gold = np.array([label_indices.get(tag, UNKNOWN_LABEL) for tag in tags], np.int32)
    return WordBatch.from_sentences([sentence.words for sentence in sentences]), gold


def _create_free_transitions(label_count: int) -> Scores:
    return np.zeros((label_count + 1, label_count + 1))


def _create_bies_transitions(label_count: int) -> Scores:
    transitions = _create_free_transitions(label_count)
    transitions[:-1, :-1] = bies.LEGAL_TRANSITIONS
    # The edges of a sentence constrain their neighbours as a one-character word does.
    transitions[-1, :-1] = bies.LEGAL_TRANSITIONS[bies.S]
    transitions[:-1, -1] = bies.LEGAL_TRANSITIONS[:, bies.S]
    return transitions


SEGMENTATION = Task(
    name="seg",
    title=N_("Words"),
    unit="character",
    finds_words=True,
    learns_tags=False,
    accepts_partial_sentences=True,
    fixed_labels=bies.LABELS,
    standard_tags=UPOS,
    conllu_column="upos",
    metric="f1",
    metric_title=N_("Word F1"),
    oov_metric="oov_recall",
    labels_per_error=2,
    attributes=CHARACTER_ATTRIBUTES,
    select_templates=select_character_templates,
    context_template="char[-3]+char[-2]+char[-1]+char+char[1]+char[2]+char[3]",
    get_input=lambda sentence: sentence.text,
    encode_gold=_encode_boundaries,
    create_transitions=_create_bies_transitions,
)
UPOS_TAGGING = Task(
    name="upos",
    title=N_("Universal tags"),
    unit="word",
    finds_words=False,
    learns_tags=True,
    accepts_partial_sentences=False,
    fixed_labels=(),
    standard_tags=UPOS,
    conllu_column="upos",
    metric="accuracy",
    metric_title=N_("Tag accuracy"),
    oov_metric="oov_accuracy",
    labels_per_error=1,
    attributes=WORD_ATTRIBUTES,
    select_templates=select_word_templates,
    context_template="word[-2]+word[-1]+word+word[1]+word[2]",
    get_input=lambda sentence: tuple(sentence.words),
    encode_gold=_encode_tags,
    create_transitions=_create_free_transitions,
)
XPOS_TAGGING = replace(
    UPOS_TAGGING,
    name="xpos",
    title=N_("Language-specific tags (XPOS)"),
    standard_tags=PENN,
    conllu_column="xpos",
)
TASKS = frozendict({task.name: task for task in (SEGMENTATION, UPOS_TAGGING, XPOS_TAGGING)})


def get_task(name: str) -> Task:
    """Return the task called `name`, or raise `InputError`."""
    if name not in TASKS:
        choices = ", ".join(TASKS)
        raise InputError(_("unknown task {name!r}: expected {choices}", name=name, choices=choices))
    return TASKS[name]
