"""Each paper's choice of hyperparameters, as an algorithm. This module does not import torch."""

from dataclasses import dataclass, replace
from typing import Self

from seqcore.i18n import N_
from seqcore.models.algorithm import Algorithm
from seqcore.neural.hyperparameters import SMALL_HIDDEN_SIZE, NeuralHyperparameters
lazy from seqcore.neural.model import NeuralModel

_INPUTS_WITH_AFFIXES = (
    "word:50 prefix1:8 prefix2:12 prefix3:12 suffix1:8 suffix2:16 suffix3:16 suffix4:12 shape:12"
)
_DEFAULT = NeuralHyperparameters()
_SMALL = NeuralHyperparameters(
    inputs="word:16 suffix3:8 shape:8",
    char_encoder="none",
    hidden_size=SMALL_HIDDEN_SIZE,
    epochs=10,
    dropout=0.2,
    learning_rate=0.01,
)


@dataclass(frozen=True, kw_only=True)
class _BilstmCrfHyperparameters(NeuralHyperparameters):
    def adapt_to_characters(self) -> Self:
        return replace(super().adapt_to_characters(), layer_count=2, dropout=0.4, epochs=12)


def _define_preset(title: str, hyperparameters: NeuralHyperparameters) -> Algorithm:
    return Algorithm(
        title=title,
        get_model_class=lambda: NeuralModel,
        hyperparameters=hyperparameters,
        is_neural=True,
    )


BILSTM_CRF = _define_preset("BiLSTM-CRF", _BilstmCrfHyperparameters())
PLANK = _define_preset(
    "BiLSTM (Plank et al.)",
    replace(_DEFAULT, char_encoder="lstm", output="softmax", frequency_loss=0.3, noise=0.2),
)
FEEDFORWARD = _define_preset(
    N_("Feed-forward network"),
    NeuralHyperparameters(
        inputs=_INPUTS_WITH_AFFIXES,
        char_encoder="none",
        encoder="window",
        hidden_size=256,
        layer_count=2,
        output="softmax",
        dropout=0.25,
        learning_rate=0.003,
    ),
)
NCRFPP = _define_preset("NCRF++", replace(_DEFAULT, char_encoder="lstm"))
LSTM_CNN_CRF = _define_preset("LSTM-CNN-CRF", replace(_DEFAULT, output="pair-crf", dropout=0.5))
ADVERSARIAL = _define_preset(
    N_("Adversarial BiLSTM-CRF"),
    NeuralHyperparameters(
        inputs=_INPUTS_WITH_AFFIXES,
        char_encoder="lstm",
        hidden_size=200,
        layer_count=2,
        perturbation=0.05,
    ),
)
META_BILSTM = _define_preset(
    "Meta-BiLSTM",
    NeuralHyperparameters(
        inputs=_INPUTS_WITH_AFFIXES, char_encoder="sentence", hidden_size=100, output="softmax"
    ),
)
GRU = _define_preset(N_("Small GRU"), replace(_SMALL, encoder="gru"))
RNN = _define_preset(N_("Small RNN"), replace(_SMALL, encoder="rnn"))
TRANSFORMER = _define_preset(
    "Transformer",
    NeuralHyperparameters(
        inputs="",
        transformer="distilbert/distilbert-base-cased",
        char_encoder="none",
        encoder="none",
        dropout=0.1,
        epochs=2,
        learning_rate=0.002,
    ),
)
