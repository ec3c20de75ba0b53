"""The network: embeddings, then an encoder, then the scores of a lattice."""

from collections.abc import Sequence
from typing import NamedTuple, cast

import torch
from torch import Tensor, nn

from seqcore.errors import InputError
from seqcore.i18n import _
from seqcore.neural.batches import InputGroup, NetworkInputs
from seqcore.neural.char_encoders import WordCharEncoder
from seqcore.neural.encoders import CellRunner, create_encoder
from seqcore.neural.hyperparameters import NeuralHyperparameters
from seqcore.neural.meta_network import MetaNetwork
from seqcore.neural.vocabulary import UNKNOWN_ID, Vocabulary, parse_embedding_sizes
lazy from seqcore.neural.transformer import Transformer

FREQUENCY_BIN_COUNT = 16
_INITIAL_EMBEDDING_STD = 0.1
_VARIANCE_EPSILON = 1e-8


class NetworkOutputs(NamedTuple):
    """The scores of one batch, with the positions of its sentences concatenated."""

    emissions: Tensor  # (positions, labels)
    pair_scores: Tensor  # (positions, labels²) if the transitions depend on the text; else no rows
    frequency_logits: Tensor | None  # (positions, bins), predicts the log frequency of each word
    auxiliary_emissions: list[Tensor]  # (positions, labels) of a meta-BiLSTM's two lower encoders


class Network(nn.Module):
    """The modules that `hyperparameters` selects, with an output for `label_count` labels.

    `id_counts` has, for each template in `hyperparameters.inputs`, the count of each of its ids in
    the training data. `pretrained_vectors` and `transformer` are optional further inputs.

    `tensor_names` declares the stored name of each parameter. The order in which the modules are
    created determines their initial weights for a seed.
    """

    def __init__(
        self,
        hyperparameters: NeuralHyperparameters,
        vocabulary: Vocabulary,
        label_count: int,
        id_counts: Sequence[Tensor],
        pretrained_vectors: Tensor | None,
        transformer: Transformer | None,
    ) -> None:
        super().__init__()
        self.hyperparameters = hyperparameters
        self.vocabulary = vocabulary
        self.transformer = transformer
        input_size = self._add_input_modules(id_counts, pretrained_vectors)
        self.encoder = create_encoder(input_size, hyperparameters)
        self.dropout = nn.Dropout(hyperparameters.dropout)
        state_size = self.encoder.output_size
        self.meta_network: MetaNetwork | None = None
        if hyperparameters.char_encoder == "sentence":
            self.meta_network = MetaNetwork(hyperparameters, vocabulary, state_size, label_count)
            state_size = self.meta_network.encoder.output_size
        self._add_output_modules(state_size, label_count)

    def _add_input_modules(
        self, id_counts: Sequence[Tensor], pretrained_vectors: Tensor | None
    ) -> int:
        """Create the modules that `embed_inputs` uses, and return the size of its vectors."""
        embedding_sizes = parse_embedding_sizes(self.hyperparameters.inputs).values()
        self.embeddings = nn.ModuleList(
            nn.Embedding(len(counts), size)
            for counts, size in zip(id_counts, embedding_sizes, strict=True)
        )
        self.id_counts = nn.ParameterList(
            nn.Parameter(counts, requires_grad=False) for counts in id_counts
        )
        for table in self.embeddings.parameters():
            nn.init.normal_(table, std=_INITIAL_EMBEDDING_STD)
        input_size = sum(embedding_sizes)

        self.pretrained_embedding: nn.Embedding | None = None
        if pretrained_vectors is not None:
            self.pretrained_embedding = nn.Embedding.from_pretrained(pretrained_vectors)
            input_size += pretrained_vectors.shape[1]
        self.char_encoder: WordCharEncoder | None = None
        if self.hyperparameters.char_encoder in {"cnn", "lstm", "gru"}:
            self.char_encoder = WordCharEncoder(
                self.hyperparameters.char_encoder, self.vocabulary, self.hyperparameters.char_size
            )
            input_size += self.char_encoder.output_size
        if self.transformer:
            input_size += self.transformer.output_size
        if input_size == 0:
            raise InputError(
                _("the network has no input: set inputs, chars, vectors or transformer")
            )
        return input_size

    def _add_output_modules(self, state_size: int, label_count: int) -> None:
        self.emission_head = nn.Linear(state_size, label_count)
        self.pair_head: nn.Linear | None = None
        if self.hyperparameters.output == "pair-crf":
            self.pair_head = nn.Linear(state_size, label_count**2)
        self.frequency_head: nn.Linear | None = None
        if self.hyperparameters.frequency_loss:
            self.frequency_head = nn.Linear(state_size, FREQUENCY_BIN_COUNT)
        # The last row has the start scores, and the last column the end scores.
        self.transitions = nn.Parameter(
            torch.zeros(label_count + 1, label_count + 1),
            requires_grad=self.hyperparameters.output != "softmax",
        )

    @property
    def device(self) -> torch.device:
        """The device that holds the parameters."""
        return self.transitions.device

    def list_table_sizes(self) -> list[int]:
        """Return the number of rows in the embedding table of each column of the input ids."""
        sizes = [len(counts) for counts in self.id_counts]
        if self.pretrained_embedding:
            sizes.append(self.pretrained_embedding.num_embeddings)
        return sizes

    def compute_embedding_tables(self) -> list[Tensor]:
        """Return the learned (ids, size) embedding table of each template.

        For adversarial training, each table is standardized over the training data. Otherwise
        the embeddings could grow until the perturbation is negligible.
        """
        tables = [cast("Tensor", embedding.weight) for embedding in self.embeddings]
        if not self.hyperparameters.perturbation:
            return tables
        return [
            _standardize_table(table, counts)
            for table, counts in zip(tables, self.id_counts, strict=True)
        ]

    def compute_input_groups(self, inputs: NetworkInputs) -> list[InputGroup]:
        """Return the vectors of each input module for `inputs`, in the encoder's order."""
        ids = inputs.ids
        if self.training:
            random_values = torch.rand(ids.shape, device=ids.device)
            ids = ids.masked_fill(random_values < self.hyperparameters.word_dropout, UNKNOWN_ID)
        tables = self.compute_embedding_tables()
        if self.pretrained_embedding:
            tables.append(self.pretrained_embedding.weight)
        groups = list(map(InputGroup, tables, ids.unbind(dim=1), strict=True))
        if self.char_encoder:
            words = [word for sentence in inputs.symbols for word in sentence]
            word_indices = {word: i for i, word in enumerate(dict.fromkeys(words))}
            indices = torch.tensor([word_indices[word] for word in words], device=ids.device)
            groups.append(InputGroup(self.char_encoder(list(word_indices)), indices))
        if self.transformer:
            groups.append(InputGroup.from_vectors(self.transformer(inputs.symbols)))
        return groups

    def embed_inputs(self, inputs: NetworkInputs) -> Tensor:
        """Return the (sentences, max_length, input_size) vectors that the encoder takes."""
        vector_groups = [
            nn.functional.embedding(indices, table)
            for table, indices in self.compute_input_groups(inputs)
        ]
        vectors = torch.cat(vector_groups, dim=-1)
        if self.training and self.hyperparameters.noise:
            vectors = vectors + self.hyperparameters.noise * torch.randn_like(vectors)
        return inputs.pad_vectors(vectors)

    def forward(
        self, embeddings: Tensor, inputs: NetworkInputs, cell_runner: CellRunner | None = None
    ) -> NetworkOutputs:
        """Return the scores for `embeddings`, which `embed_inputs` computed from `inputs`.

        `cell_runner`, if given, runs the cells of a recurrent encoder.
        """
        padded_states = self.encoder(self.dropout(embeddings), inputs.lengths, cell_runner)
        return self.score_states(self.dropout(padded_states[inputs.mask]), inputs)

    def score_states(self, states: Tensor, inputs: NetworkInputs) -> NetworkOutputs:
        """Return the scores for `states`, the encoder's (positions, size) output for `inputs`."""
        auxiliary_emissions: list[Tensor] = []
        if self.meta_network:
            states, auxiliary_emissions = self.meta_network(states, inputs)
        emissions = self.emission_head(states)
        pair_scores = self.pair_head(states) if self.pair_head else emissions[:0]
        frequency_logits = self.frequency_head(states) if self.frequency_head else None
        return NetworkOutputs(emissions, pair_scores, frequency_logits, auxiliary_emissions)


def _standardize_table(table: Tensor, counts: Tensor) -> Tensor:
    """Return `table` with mean 0 and variance 1 in each column, weighting its rows by `counts`."""
    frequencies = counts / counts.sum()
    centered = table - frequencies @ table
    variances = frequencies @ centered.square()
    return centered / (variances + _VARIANCE_EPSILON).sqrt()
