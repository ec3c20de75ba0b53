"""Run a trained network. On the CPU, faster modules replace its slowest ones."""

import copy
from typing import Any

import numpy as np
import torch
from torch import nn

from seqcore.neural.batches import NetworkInputs
from seqcore.neural.compiled_char_cnn import CompiledCharCnn
from seqcore.neural.compiled_lstm import CompiledLstm
from seqcore.neural.encoders import CellRunner, RecurrentEncoder
from seqcore.neural.int8_linear import quantize_layers
from seqcore.neural.network import Network, NetworkOutputs

_MAX_PADDED_POSITIONS = 2048
_MAX_UNPADDED_POSITIONS = 32_768  # in a larger pass, more of the inputs are repetitions


class Inference:
    """Computes the outputs of `network` with torch alone, on any device."""

    max_positions = _MAX_PADDED_POSITIONS  # in one pass, as `group_by_length` counts them

    def __init__(self, network: Network) -> None:
        self.network = network

    def compute_outputs(
        self, inputs: NetworkInputs, cell_runner: CellRunner | None = None
    ) -> NetworkOutputs:
        """Return the scores for `inputs`. `cell_runner`, if given, runs the recurrent cells."""
        return self.network.forward(self.network.embed_inputs(inputs), inputs, cell_runner)


class CpuInference(Inference):
    """Computes the outputs of `network`, whose weights must be on the CPU and must not change."""

    @torch.no_grad()
    def __init__(self, network: Network) -> None:
        super().__init__(_replace_input_modules(network))
        self._lstm: CompiledLstm | None = None
        encoder = network.encoder
        if isinstance(encoder, RecurrentEncoder) and isinstance(encoder.cells[0], nn.LSTM):
            self._lstm = CompiledLstm(encoder)
            if not network.meta_network:  # which pads its inputs
                self.max_positions = _MAX_UNPADDED_POSITIONS

    def compute_outputs(
        self, inputs: NetworkInputs, cell_runner: CellRunner | None = None
    ) -> NetworkOutputs:
        """Return the scores for `inputs`. `cell_runner`, if given, runs the recurrent cells."""
        if cell_runner or not self._lstm:
            return super().compute_outputs(inputs, cell_runner)
        groups = self.network.compute_input_groups(inputs)
        states = self._lstm.compute_states(groups, np.array(inputs.list_lengths()))
        return self.network.score_states(states, inputs)


def _replace_input_modules(network: Network) -> Network:
    """Return a copy of `network` that shares its weights, with faster input modules."""
    shared_objects = [network.vocabulary, *network.parameters()]
    replacements: dict[nn.Module, nn.Module] = {}
    char_encoder = network.char_encoder
    if char_encoder and char_encoder.convolution:
        replacements[char_encoder] = CompiledCharCnn(
            char_encoder.embedding, char_encoder.convolution, network.vocabulary
        )
    if network.transformer:
        shared_objects.append(network.transformer.tokenizer)
        replacements |= quantize_layers(network.transformer, network.transformer.encode_sample)
    # `deepcopy` takes the copy of an object from its memo, if the object's id is there.
    memo: dict[int, Any] = {id(shared): shared for shared in shared_objects}
    memo |= {id(module): replacement for module, replacement in replacements.items()}
    return copy.deepcopy(network, memo)
