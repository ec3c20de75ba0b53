"""The upper part of the meta-BiLSTM of Bohnet et al. (2018)."""

import torch
from torch import Tensor, nn

from seqcore.neural.batches import NetworkInputs
from seqcore.neural.char_encoders import SentenceCharEncoder
from seqcore.neural.encoders import create_encoder
from seqcore.neural.hyperparameters import NeuralHyperparameters
from seqcore.neural.vocabulary import Vocabulary


class MetaNetwork(nn.Module):
    """A third encoder over the word encoder and a character encoder. Each has its own loss."""

    def __init__(
        self,
        hyperparameters: NeuralHyperparameters,
        vocabulary: Vocabulary,
        word_state_size: int,
        label_count: int,
    ) -> None:
        super().__init__()
        self.char_encoder = SentenceCharEncoder(vocabulary, hyperparameters.char_size)
        state_sizes = [word_state_size, self.char_encoder.output_size]
        self.auxiliary_heads = nn.ModuleList(nn.Linear(size, label_count) for size in state_sizes)
        self.encoder = create_encoder(sum(state_sizes), hyperparameters)
        self.dropout = nn.Dropout(hyperparameters.dropout)

    def forward(self, word_states: Tensor, inputs: NetworkInputs) -> tuple[Tensor, list[Tensor]]:
        """Return the third encoder's states, and the emissions of the two lower encoders.

        `word_states` is the word encoder's (positions, word_state_size) output for `inputs`.
        """
        char_states = self.dropout(self.char_encoder(inputs.symbols))
        lower_states = [word_states, char_states]
        # Detached, so that the third encoder's loss does not train the lower encoders.
        vectors = inputs.pad_vectors(torch.cat(lower_states, dim=-1).detach())
        meta_states = self.dropout(self.encoder(vectors, inputs.lengths)[inputs.mask])
        auxiliary_emissions = [
            head(states) for head, states in zip(self.auxiliary_heads, lower_states, strict=True)
        ]
        return meta_states, auxiliary_emissions
