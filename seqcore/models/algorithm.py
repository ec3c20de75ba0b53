"""What an algorithm declares: its model class, its hyperparameters and its capabilities."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from seqcore.features.lexicon import Lexicon
from seqcore.models.base import SequenceModel
from seqcore.models.hyperparameters import Hyperparameters
from seqcore.models.metadata import ModelMetadata
from seqcore.models.options import Options
from seqcore.models.task import TASKS, Task
from seqcore.models.training_data import TrainingData
from seqcore.runtime.arrays import Tensors


class TrainableModel(SequenceModel):
    """A sequence model that can be trained, saved and loaded."""

    @classmethod
    @abstractmethod
    def fit(cls, data: TrainingData, metadata: ModelMetadata, options: Options) -> Self:
        """Return a model trained on `data` with the hyperparameters in `metadata.settings`.

        The method adds to `metadata.settings` whatever else `from_tensors` needs.
        """

    @abstractmethod
    def to_tensors(self) -> Tensors:
        """Return the arrays to store. Their names are part of the model format."""

    @classmethod
    @abstractmethod
    def from_tensors(
        cls, tensors: Tensors, metadata: ModelMetadata, lexicon: Lexicon | None
    ) -> Self:
        """Return the model that `to_tensors` stored. `lexicon` is its external word list."""


@dataclass(frozen=True, kw_only=True)
class Algorithm:
    """Other modules read these fields, and never compare an algorithm's name."""

    title: str
    # A function, so that reading the other fields does not import the model's libraries.
    get_model_class: Callable[[], type[TrainableModel]]
    hyperparameters: Hyperparameters  # the defaults
    tasks: tuple[Task, ...] = tuple(TASKS.values())
    accepts_templates: bool = False  # whether `Options.templates` can replace its features
    accepts_pair_templates: bool = False  # whether a template can score a pair of labels
    is_generative: bool = False  # whether its scores are log probabilities, as an HMM's are
    is_perceptron: bool = False  # whether it is a lattice model trained by the perceptron update
    is_neural: bool = False  # whether it needs dev data, writes checkpoints and uses every core
    uses_beam_search: bool = False  # whether it has scores that no lattice can hold
    can_merge_corrections: bool = False  # whether a learner's weights can be added to its own
