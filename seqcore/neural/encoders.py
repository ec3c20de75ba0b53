"""Encoders give each position a vector that depends on its context.

Each takes (sentences, max_length, input_size) vectors with the padding at the end, and the length
of each sentence. It returns (sentences, max_length, output_size). Padding never affects the output
at a position of the sentence.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from seqcore.neural.batches import create_length_mask
from seqcore.neural.hyperparameters import NeuralHyperparameters

CELL_CLASSES = frozendict(lstm=nn.LSTM, gru=nn.GRU, rnn=nn.RNN)

# Replaces torch's implementation of one direction of one layer, so that its gates can be recorded.
# Takes the cell, its input vectors, the layer and the direction. Returns the hidden states.
type CellRunner = Callable[[nn.RNNBase, Tensor, int, int], Tensor]


def _reverse_sentences(vectors: Tensor, lengths: Tensor) -> Tensor:
    """Return `vectors` with each sentence reversed, and its padding still at the end."""
    max_length = vectors.shape[1]
    positions = torch.arange(max_length, device=vectors.device)
    source_positions = (lengths[:, None] - 1 - positions) % max_length
    return vectors.gather(1, source_positions[..., None].expand_as(vectors))


class RecurrentEncoder(nn.Module):
    """Layers of the cell that `cell_type` names in `CELL_CLASSES`.

    Each direction is a separate module, which on a CPU is much faster than packed sequences.
    """

    def __init__(
        self,
        cell_type: str,
        input_size: int,
        hidden_size: int,
        layer_count: int = 1,
        direction_count: int = 2,
        dropout: float = 0,
    ) -> None:
        super().__init__()
        self.layer_count = layer_count
        self.direction_count = direction_count
        self.output_size = hidden_size * direction_count
        cell_class = CELL_CLASSES[cell_type]
        self.cells = nn.ModuleList()
        for layer in range(layer_count):
            layer_input_size = input_size if layer == 0 else self.output_size
            for _direction in range(direction_count):
                self.cells.append(cell_class(layer_input_size, hidden_size, batch_first=True))
        self.dropout = nn.Dropout(dropout)

    def forward(
        self, vectors: Tensor, lengths: Tensor, cell_runner: CellRunner | None = None
    ) -> Tensor:
        """Return the last layer's hidden states for `vectors`, with the directions concatenated."""
        for layer in range(self.layer_count):
            if layer > 0:
                vectors = self.dropout(vectors)
            states = [
                self._run_direction(vectors, lengths, layer, direction, cell_runner)
                for direction in range(self.direction_count)
            ]
            vectors = torch.cat(states, dim=-1)
        return vectors

    def _run_direction(
        self,
        vectors: Tensor,
        lengths: Tensor,
        layer: int,
        direction: int,
        cell_runner: CellRunner | None,
    ) -> Tensor:
        cell: Any = self.cells[layer * self.direction_count + direction]
        is_backward = direction == 1
        if is_backward:
            vectors = _reverse_sentences(vectors, lengths)
        if cell_runner:
            states = cell_runner(cell, vectors, layer, direction)
        else:
            states, _final_state = cell(vectors)
        return _reverse_sentences(states, lengths) if is_backward else states


class ConvolutionalEncoder(nn.Module):
    """One convolution with a ReLU for each of `kernel_sizes`. With none, it is the identity.

    Kernel sizes of 5, 1, 1 give a feed-forward network over a window of five positions.
    """

    def __init__(
        self, input_size: int, hidden_size: int, kernel_sizes: list[int], dropout: float
    ) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.convolutions = nn.ModuleList()
        self.output_size = input_size
        for kernel_size in kernel_sizes:
            self.convolutions.append(
                nn.Conv1d(self.output_size, hidden_size, kernel_size, padding=kernel_size // 2)
            )
            self.output_size = hidden_size

    def forward(
        self, vectors: Tensor, lengths: Tensor, _cell_runner: CellRunner | None = None
    ) -> Tensor:
        """Return the last layer's activations for `vectors`."""
        mask = create_length_mask(lengths, vectors.shape[1])[..., None]
        for layer, convolution in enumerate(self.convolutions):
            if layer > 0:
                vectors = self.dropout(vectors)
            channels_first = (vectors * mask).mT
            vectors = convolution(channels_first).mT.relu()
        return vectors


def create_encoder(
    input_size: int, hyperparameters: NeuralHyperparameters
) -> RecurrentEncoder | ConvolutionalEncoder:
    """Return the encoder that `hyperparameters` describes, for vectors of `input_size`."""
    layer_count = hyperparameters.layer_count
    if hyperparameters.encoder in CELL_CLASSES:
        return RecurrentEncoder(
            hyperparameters.encoder,
            input_size,
            hyperparameters.hidden_size,
            layer_count,
            hyperparameters.direction_count,
            hyperparameters.dropout,
        )
    # An even size is rounded up, so that the window is centered on its position.
    window_size = hyperparameters.window_size // 2 * 2 + 1
    kernel_sizes = {
        "cnn": [window_size] * layer_count,
        "window": [window_size] + [1] * (layer_count - 1),
        "none": [],
    }[hyperparameters.encoder]
    return ConvolutionalEncoder(
        input_size, hyperparameters.hidden_size, kernel_sizes, hyperparameters.dropout
    )
