"""Decoding of the sentence that a figure is about, with a limit on its length."""

from collections.abc import Mapping, Sequence

from seqcore.errors import InputError
from seqcore.explain.decoding import Decoding
from seqcore.i18n import _
from seqcore.models.model import Model

type Pins = Mapping[int, str] | None  # the label that each position, from 0, is constrained to

MAX_POSITION_COUNT = 200


def check_length(position_count: int) -> None:
    """Raise `InputError` if a figure cannot hold `position_count` characters or words."""
    if position_count > MAX_POSITION_COUNT:
        raise InputError(
            _(
                "A figure holds up to {limit} characters or words, and this sentence has"
                " {count:,}.",
                limit=MAX_POSITION_COUNT,
                count=position_count,
            )
        )


def decode_sentence(
    model: Model | str, sentence: str | Sequence[str], pins: Pins = None
) -> Decoding:
    """Return the decoding of `sentence` by `model` under `pins`, if it fits in a figure."""
    decoding = Decoding(model, sentence, pins)
    check_length(len(decoding.symbols))
    return decoding


def get_model_input(decoding: Decoding, sentence: str | Sequence[str]) -> str | Sequence[str]:
    """Return the input with which another model decodes the positions of `decoding`.

    For a segmenter that is `sentence`. For a tagger it is the words that `sentence` was split into.
    """
    return sentence if decoding.model.metadata.task.finds_words else decoding.symbols
