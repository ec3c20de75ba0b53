"""A learner, with a record of the stored corrections that it has learned."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from db.corrections import Example
from seqcore import Learner
from seqcore.online.retraining import learn_in_order


def _index_by_sentence(examples: Sequence[Example]) -> dict[int, int]:
    return {example.sentence_id: example.id for example in examples}


@dataclass
class LearnerState:
    """A learner, and a record of the corrections that it has learned."""

    learner: Learner
    packed_model: bytes | None = None  # the learner's base model, if it was retrained
    correction_ids_by_sentence: dict[int, int] = field(default_factory=dict)  # the keys are ids
    last_read_id: int = 0  # corrections with greater ids have not been read yet

    @classmethod
    def from_examples(
        cls, learner: Learner, examples: Sequence[Example], packed_model: bytes | None
    ) -> Self:
        """Return the state of a `learner` that has learned `examples`, over `packed_model`."""
        return cls(learner, packed_model, _index_by_sentence(examples))

    def learn_examples(self, examples: Sequence[Example]) -> None:
        """Learn `examples`, which are oldest first."""
        learn_in_order(self.learner, [example.sentence for example in examples])
        self.correction_ids_by_sentence |= _index_by_sentence(examples)
