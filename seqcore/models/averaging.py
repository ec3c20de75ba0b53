"""Average the weights of two linear models, which gives an ensemble at the cost of one model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from seqcore.models.linear import LinearModel
from seqcore.models.model import Component
from seqcore.models.weights import WeightTable
from seqcore.runtime.arrays import Scores

_MIN_LOG_ODDS = 0.01  # smaller weights would only enlarge the stored model


def average_components(first: Component, second: Component, second_weight: float) -> Component:
    """Return `first`, with the weighted mean of its scores and those of `second`.

    `second_weight` is between 0 and 1. Both must be linear models without pair templates, with
    scores on one scale. The templates of `first` must include those of `second`.
    """
    labels = list(dict.fromkeys([*first.metadata.labels, *second.metadata.labels]))
    first_table, first_transitions = _scale_weights(first, 1 - second_weight, labels)
    second_table, second_transitions = _scale_weights(second, second_weight, labels)
    model = _get_linear_model(first)
    table = first_table.add_table(second_table)
    table = table.prune_weights(_MIN_LOG_ODDS * first.metadata.temperature)
    averaged_model = replace(
        model,
        state_features=replace(model.state_features, table=table),
        transitions=first_transitions + second_transitions,
    )
    return replace(
        first,
        metadata=replace(first.metadata, labels=labels),
        sequence_model=averaged_model,
        vocabulary=np.union1d(first.vocabulary, second.vocabulary),
    )


def _get_linear_model(component: Component) -> LinearModel:
    model = component.sequence_model
    if not isinstance(model, LinearModel):
        raise TypeError(f"expected a linear model, got {type(model).__name__}")
    return model


def _scale_weights(
    component: Component, factor: float, labels: Sequence[str]
) -> tuple[WeightTable, Scores]:
    """Return the table and the transitions of `component` times `factor`, in the order `labels`.

    A label that `component` lacks has zero weights.
    """
    model = _get_linear_model(component)
    table = model.state_features.table
    columns = [labels.index(label) for label in component.metadata.labels]
    weights = np.zeros((len(table.weights), len(labels)), np.float32)
    weights[:, columns] = factor * table.weights
    transition_indices = [*columns, len(labels)]  # the last has the start and end scores
    transitions = np.zeros((len(labels) + 1, len(labels) + 1))
    transitions[np.ix_(transition_indices, transition_indices)] = factor * model.transitions
    return replace(table, weights=weights), transitions
