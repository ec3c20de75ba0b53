"""Temperature scaling, which turns a model's scores into calibrated probabilities."""

import math

import numpy as np
lazy from scipy.optimize import minimize_scalar

from seqcore.decode import forward_backward
from seqcore.models.model import Component
from seqcore.models.training_data import TrainingData
from seqcore.text.batch import UNKNOWN_LABEL

_LOG_TEMPERATURE_BOUNDS = (-1.2, 4.7)  # temperatures from about 0.3 to 110
_LOG_TEMPERATURE_TOLERANCE = 0.02
_PROBABILITY_FLOOR = 1e-6  # keeps the loss finite where a rule forbids the gold label


def fit_temperature(component: Component, data: TrainingData) -> float:
    """Return the temperature at which `component` gives the labels of `data` the most probability.

    `data` must be held out from training, because a model is overconfident on its training data.
    """
    sequence_model = component.sequence_model
    lattices = [
        sequence_model.build_probability_lattice(batch, component.build_lattice(batch))
        for batch in data.batches
    ]
    is_labeled = data.gold != UNKNOWN_LABEL

    def compute_loss(log_temperature: float) -> float:
        scale = math.exp(-log_temperature)
        marginals = np.concatenate(
            [forward_backward(lattice.scale_scores(scale)).marginals for lattice in lattices]
        )
        gold_probabilities = marginals[is_labeled, data.gold[is_labeled]]
        return float(-np.log(gold_probabilities + _PROBABILITY_FLOOR).sum())

    result = minimize_scalar(
        compute_loss,
        bounds=_LOG_TEMPERATURE_BOUNDS,
        method="bounded",
        options={"xatol": _LOG_TEMPERATURE_TOLERANCE},
    )
    return round(math.exp(result.x), 3)
