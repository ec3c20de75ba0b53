"""The network as a trainable sequence model. Like every model, it produces a lattice."""

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch

from seqcore.decode import Lattice
from seqcore.errors import InputError
from seqcore.features.lexicon import Lexicon
from seqcore.formats.files import replace_surrogates
from seqcore.i18n import _
from seqcore.models.algorithm import TrainableModel
from seqcore.models.linear import split_transitions
from seqcore.models.metadata import ModelMetadata
from seqcore.models.options import Options
from seqcore.models.tensor_validation import (
    FLOAT_DTYPES,
    MAX_MAGNITUDE,
    check_finite,
    check_range,
    get_tensor,
)
from seqcore.models.training_data import TrainingData
from seqcore.neural.batches import EncodedSentences, group_by_length
from seqcore.neural.crf_layer import to_scores
from seqcore.neural.encoders import CellRunner
from seqcore.neural.hyperparameters import NeuralHyperparameters
from seqcore.neural.inference import CpuInference, Inference
from seqcore.neural.network import Network
from seqcore.neural.tensor_names import to_parameter_name, to_stored_name
from seqcore.neural.vocabulary import UNKNOWN_ID, Vocabulary, get_symbols, parse_embedding_sizes
from seqcore.runtime.arrays import Indices, Tensors, Weights
from seqcore.text.batch import Batch
lazy from seqcore.neural.trainer import Trainer
lazy from seqcore.neural.transformer import Transformer

_NETWORK_PREFIX = "network."  # stored before the name of each parameter
_TRANSFORMER_TENSOR = "transformer"  # the stored name of `Transformer.serialize_architecture`


@dataclass
class NeuralModel(TrainableModel):
    """Scores lattices with `network`, which has an output for each label in `metadata`.

    The model derives arrays from the network's weights, so those must not change while it is used.
    """

    metadata: ModelMetadata
    network: Network

    def __post_init__(self) -> None:
        self.lexicon = self.network.vocabulary.learned.extractor.lexicons.external
        scores = to_scores(self.network.transitions) + self.metadata.create_transitions()
        self._transitions = split_transitions(scores)
        self._table_sizes = np.array(self.network.list_table_sizes())

    def __reduce__(self) -> tuple[Any, ...]:
        # `cpu_inference` is omitted, because its weights are packed for this processor.
        return type(self), (self.metadata, self.network)

    @functools.cached_property
    def cpu_inference(self) -> CpuInference:
        """Runs the network while it is on the CPU."""
        return CpuInference(self.network)

    @classmethod
    def fit(cls, data: TrainingData, metadata: ModelMetadata, options: Options) -> Self:
        """Return a model trained on `data`. It is on the CPU, whichever device trained it."""
        hyperparameters = NeuralHyperparameters.from_settings(metadata.settings)
        device = _select_device(hyperparameters.device)
        vocabulary, ids, pretrained_vectors = Vocabulary.from_training_data(
            data, metadata, hyperparameters, options.lexicon
        )
        symbols = [symbol for batch in data.batches for symbol in get_symbols(batch)]
        sentences = EncodedSentences(ids, symbols, data.offsets)
        with torch.random.fork_rng():  # preserves the caller's random state
            torch.manual_seed(options.seed)
            network = _create_untrained_network(
                hyperparameters, vocabulary, len(metadata.labels), ids, pretrained_vectors
            )
            network.to(device)

            def evaluate_epoch() -> None:
                if options.evaluate_epoch:
                    options.evaluate_epoch("dev", cls(metadata, network))

            Trainer(network, metadata, options, sentences, data.gold).run_epochs(evaluate_epoch)
        # Rounding now makes the model's predictions equal those after saving and loading.
        for name, parameter in network.cpu().named_parameters():
            parameter.data = _to_stored_precision(name, parameter.data).float()
        network.zero_grad()
        # The model contains the vectors, so it does not record the directory of their file.
        metadata.settings["vectors"] = replace_surrogates(Path(hyperparameters.vectors).name)
        return cls(metadata, network.eval())

    def encode_sentences(self, batch: Batch) -> EncodedSentences:
        """Return the sentences of `batch` as ids in the network's vocabulary."""
        ids = self.network.vocabulary.encode_batch(batch)
        # A value whose hash equals that of another template's value gets an id of that template.
        ids[ids >= self._table_sizes] = UNKNOWN_ID
        return EncodedSentences(ids, get_symbols(batch), batch.offsets)

    @torch.no_grad()
    def build_lattice(self, batch: Batch, cell_runner: CellRunner | None = None) -> Lattice:
        """Return the lattice of `batch`. `cell_runner`, if given, runs the recurrent cells."""
        network = self.network
        sentences = self.encode_sentences(batch)
        position_count = len(sentences.ids)
        label_count = len(self.metadata.labels)
        transitions, start, end = self._transitions
        if network.pair_head and position_count:
            transitions = np.repeat(transitions, position_count, axis=0)
        emissions = np.empty((position_count, label_count))
        device = network.device
        inference = self.cpu_inference if device.type == "cpu" else Inference(network)
        buckets = group_by_length(sentences.lengths, inference.max_positions)
        for positions, inputs in sentences.iter_batches(buckets, device):
            outputs = inference.compute_outputs(inputs, cell_runner)
            emissions[positions] = to_scores(outputs.emissions)
            if network.pair_head:
                pair_scores = to_scores(outputs.pair_scores)
                transitions[positions] += pair_scores.reshape(-1, label_count, label_count)
        return Lattice(emissions, transitions, start, end, batch.offsets)

    def to_tensors(self) -> Tensors:
        """Return the vocabulary, the parameters and any transformer's architecture as arrays."""
        tensors = self.network.vocabulary.to_tensors()
        for name, parameter in self.network.state_dict().items():
            array = _to_stored_precision(name, parameter).contiguous().numpy()
            tensors[_NETWORK_PREFIX + to_stored_name(name)] = array
        if self.network.transformer:
            tensors[_TRANSFORMER_TENSOR] = self.network.transformer.serialize_architecture()
        return tensors

    @classmethod
    def from_tensors(
        cls, tensors: Tensors, metadata: ModelMetadata, lexicon: Lexicon | None
    ) -> Self:
        """Return the model stored in `tensors`. Raise `ValueError` if `metadata` does not match."""
        hyperparameters = NeuralHyperparameters.from_settings(metadata.settings)
        state = _load_parameters(tensors)
        vocabulary = Vocabulary.from_tensors(tensors, metadata, hyperparameters, lexicon)
        template_count = len(parse_embedding_sizes(hyperparameters.inputs))
        id_counts = [_get_id_counts(state, i) for i in range(template_count)]
        vectors = state["pretrained_embedding.weight"] if vocabulary.pretrained else None
        vocabulary.check_ids(
            max(map(len, id_counts), default=1), 0 if vectors is None else len(vectors)
        )
        label_count = len(metadata.labels)
        try:
            with torch.random.fork_rng(devices=[]):  # creating the modules draws random weights
                transformer = _load_transformer(tensors, state)
                network = Network(
                    hyperparameters, vocabulary, label_count, id_counts, vectors, transformer
                )
            network.load_state_dict(state)
        except (RuntimeError, AssertionError) as error:  # how torch rejects a shape
            raise ValueError(error) from None
        return cls(metadata, network.eval())


def _load_parameters(tensors: Tensors) -> dict[str, torch.Tensor]:
    """Return the network's finite parameters in `tensors`, by parameter name."""
    parameters = {}
    for name, array in tensors.items():
        if name.startswith(_NETWORK_PREFIX):
            check_finite(name, get_tensor(tensors, name, FLOAT_DTYPES, array.shape))
            parameter_name = to_parameter_name(name.removeprefix(_NETWORK_PREFIX))
            parameters[parameter_name] = torch.tensor(array).float()
    return parameters


def _get_id_counts(parameters: dict[str, torch.Tensor], template_index: int) -> torch.Tensor:
    """Return the training count of each id of a template. Embeddings are averaged with them."""
    name = f"id_counts.{template_index}"
    counts = parameters[name]
    check_range(name, counts.numpy(), 0, MAX_MAGNITUDE)
    check_range(name, counts.sum().numpy(), 1, MAX_MAGNITUDE)
    return counts


def _load_transformer(tensors: Tensors, parameters: dict[str, torch.Tensor]) -> Transformer | None:
    """Return the transformer in `tensors`, if any, without its weights from `parameters`."""
    if _TRANSFORMER_TENSOR not in tensors:
        return None
    architecture = get_tensor(tensors, _TRANSFORMER_TENSOR, [np.uint8])
    weight_count = sum(parameter.numel() for parameter in parameters.values())
    return Transformer.from_architecture(architecture, weight_count)


def _select_device(requested_device: str) -> str:
    """Return "cpu" or "cuda" for `requested_device`, which may also be "auto"."""
    if requested_device == "cpu":
        return "cpu"
    if torch.cuda.is_available():
        return "cuda"
    if requested_device == "cuda":
        raise InputError(_("device is cuda, but PyTorch finds no GPU"))
    return "cpu"


def _create_untrained_network(
    hyperparameters: NeuralHyperparameters,
    vocabulary: Vocabulary,
    label_count: int,
    training_ids: Indices,
    pretrained_vectors: Weights | None,
) -> Network:
    template_count = len(parse_embedding_sizes(hyperparameters.inputs))
    id_counts = [
        torch.from_numpy(np.bincount(column)).float() for column in training_ids.T[:template_count]
    ]
    transformer = None
    if hyperparameters.transformer:
        transformer = Transformer.from_pretrained(
            hyperparameters.transformer, hyperparameters.transformer_layers
        )
    vectors = None if pretrained_vectors is None else torch.from_numpy(pretrained_vectors)
    return Network(hyperparameters, vocabulary, label_count, id_counts, vectors, transformer)


def _to_stored_precision(name: str, parameter: torch.Tensor) -> torch.Tensor:
    """Return `parameter` as float16, unless `name` denotes counts, which could overflow it."""
    return parameter if name.startswith("id_counts.") else parameter.half()
