"""Compare the textbook perceptron update with seqlab's online update, for one correction."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from seqcore.decode import Lattice
from seqcore.errors import InputError
from seqcore.explain.decoding import Decoding
from seqcore.explain.features import LabelFeatures
from seqcore.features.extractor import FeatureExtractor
from seqcore.features.hashing import FeatureIndex
from seqcore.i18n import _
from seqcore.models.base import SequenceModel
from seqcore.models.linear import LinearModel
from seqcore.models.perceptron import update_weights
from seqcore.models.weighted_features import WeightedFeatures
from seqcore.models.weights import WeightTable
from seqcore.online.component_learner import ComponentLearner
from seqcore.runtime.arrays import Indices, Weights
from seqcore.text import bies
from seqcore.text.batch import Batch, CharBatch
from seqcore.text.sentence import Sentence

_MIN_LISTED_STEP = 1e-4
_TRANSITION_SUFFIX = " →"  # ends the feature name of a transition, after its previous label


class WeightChange(NamedTuple):
    """How each of the two updates changes the weight of one feature for one label."""

    feature: str
    label: str
    weight: float  # before the update
    textbook_step: float  # the textbook's step, Φ(gold) − Φ(predicted)
    seqlab_step: float  # seqlab's step

    @property
    def name(self) -> str:
        """The weight's name in a figure, such as "VERB: word=man" or "DET → ADJ"."""
        if self.feature.endswith(_TRANSITION_SUFFIX):
            return f"{self.feature} {self.label}"
        return f"{self.label}: {self.feature}"


@dataclass
class _SummedModel(SequenceModel):
    """Adds the scores of `update` to those of `base`."""

    base: SequenceModel
    update: SequenceModel

    def build_lattice(self, batch: Batch) -> Lattice:
        base = self.base.build_lattice(batch)
        update = self.update.build_lattice(batch)
        return Lattice(
            base.emissions + update.emissions,
            base.transitions + update.transitions,
            base.start + update.start,
            base.end + update.end,
            base.offsets,
        )


class UpdateComparison:
    """Both updates of the model of `decoding` towards the labels `gold`.

    It holds an updated model for each rule, and lists the changed weights in `changes`. The
    original model is not modified.
    """

    def __init__(self, decoding: Decoding, gold: Indices) -> None:
        base = decoding.model.sequence_model
        if not isinstance(base, LinearModel):
            raise InputError(
                _(
                    "This figure needs a perceptron, and “{name}” is not one.",
                    name=decoding.model.metadata.name,
                )
            )
        difference = _compute_feature_difference(decoding, base, gold)
        self.textbook_model = replace(decoding.model, sequence_model=_SummedModel(base, difference))
        learner = ComponentLearner(decoding.model)
        learner.learn(_create_gold_sentence(decoding, gold))
        self.seqlab_model = learner.model
        self.changes = [
            *_list_emission_changes(decoding, difference, learner),
            *_list_context_changes(decoding, base, learner),
            *_list_transition_changes(decoding, base, difference),
        ]


def _compute_feature_difference(
    decoding: Decoding, base: LinearModel, gold: Indices
) -> LinearModel:
    """Return a model whose weights are Φ(gold) − Φ(predicted): one update of zero weights."""
    extractor = base.state_features.extractor
    index = FeatureIndex()
    rows = extractor.lookup_rows(decoding.batch, index, grow=True)
    table = WeightTable.create_zeros(index, len(decoding.labels))
    transitions = np.zeros_like(base.transitions)
    step_size = 1.0
    update_weights(table.weights, transitions, rows, gold, decoding.path, step_size)
    return LinearModel(WeightedFeatures(extractor, table), transitions)


def _create_gold_sentence(decoding: Decoding, gold: Indices) -> Sentence:
    batch = decoding.batch
    if not isinstance(batch, CharBatch):
        return Sentence.from_words(decoding.symbols, decoding.names(gold))
    first_positions, last_positions = bies.find_word_positions(gold)
    starts = batch.text_offsets[first_positions]
    ends = batch.text_offsets[last_positions] + 1
    words = [batch.text[start:end] for start, end in zip(starts, ends, strict=True)]
    return Sentence.from_words(words, text=batch.text)


def _lookup_learner_steps(
    learner: ComponentLearner, extractor: FeatureExtractor, batch: Batch
) -> Weights:
    """Return what `learner` added to each (positions, templates, labels) weight of `batch`."""
    table = learner.residual.table
    return table.weights[extractor.lookup_rows(batch, table.index)]


def _list_emission_changes(
    decoding: Decoding, difference: LinearModel, learner: ComponentLearner
) -> list[WeightChange]:
    extractor = difference.state_features.extractor
    table = difference.state_features.table
    rows = extractor.lookup_rows(decoding.batch, table.index)
    count_differences = table.weights[rows]
    steps = _lookup_learner_steps(learner, extractor, decoding.batch)
    features = LabelFeatures(decoding)
    is_changed = (count_differences != 0) | (np.abs(steps) > _MIN_LISTED_STEP)
    changes = {}  # by row and label, because a feature can occur at several positions
    for t, template, label in np.argwhere(is_changed).tolist():
        changes[rows[t, template], label] = WeightChange(
            features.names[t][template],
            decoding.labels[label],
            float(features.weights[t, template, label]),
            float(count_differences[t, template, label]),
            float(steps[t, template, label]),
        )
    return list(changes.values())


def _list_context_changes(
    decoding: Decoding, base: LinearModel, learner: ComponentLearner
) -> list[WeightChange]:
    """Return the changes for the wide context template, if `learner` added it to `base`."""
    extractor = learner.residual.extractor
    if extractor.templates.names[-1] in base.state_features.extractor.templates.names:
        return []
    steps = _lookup_learner_steps(learner, extractor, decoding.batch)[:, -1]
    feature_names = extractor.describe_features(decoding.batch)
    changes = []
    for t, label in np.argwhere(np.abs(steps) > _MIN_LISTED_STEP).tolist():
        _template, _separator, context = feature_names[t][-1].partition("=")
        step = float(steps[t, label])
        changes.append(WeightChange(f"context={context}", decoding.labels[label], 0, 0, step))
    return changes


def _list_transition_changes(
    decoding: Decoding, base: LinearModel, difference: LinearModel
) -> list[WeightChange]:
    """Return the changed transitions. seqlab's update never changes a transition."""
    row_labels = [*decoding.labels, _("start")]
    column_labels = [*decoding.labels, _("end")]
    return [
        WeightChange(
            row_labels[i] + _TRANSITION_SUFFIX,
            column_labels[j],
            base.transitions[i, j],
            difference.transitions[i, j],
            0.0,
        )
        for i, j in np.argwhere(difference.transitions).tolist()
    ]
