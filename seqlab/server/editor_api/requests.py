"""What the editor may send."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import BaseModel, Field

from db import sentences
from seqcore.text.annotations import TokenSpan, to_token_spans
from seqlab.services import bulk_fixes

Tag = Annotated[str, Field(min_length=1, max_length=80, pattern=r"^\S(?:[^\t\r\n]*\S)?$")]
Number = Annotated[int, Field(ge=0, lt=1 << 31)]
Uid = Annotated[str, Field(min_length=1, max_length=80)]
Text = Annotated[str, Field(max_length=sentences.MAX_SENTENCE_LENGTH)]
Pins = Annotated[
    list[tuple[Number, Number, Tag | None] | tuple[Number, Number, Tag | None, Text]],
    Field(max_length=2 * sentences.MAX_SENTENCE_LENGTH),
]


class NotAllowedError(Exception):
    """This person may not do that. Signing in again may change it."""


class Request(BaseModel):
    project: Uid  # or the assignment
    sentence: Number | None = None
    at: Number = 0  # an offset into it
    words: Pins = []  # what is pinned, saved or applied
    shown: Pins = []  # what the editor opened with
    proposed: Pins = []  # the model's answer then
    uid: Uid = ""
    parent: Uid | None = None
    text: Text = ""  # a comment, the string of a fix, or a quiz's question
    on: bool = False
    places: list[tuple[Number, Number, Uid | None]] = Field(
        [], max_length=bulk_fixes.MAX_OCCURRENCES
    )
    cells: dict[Uid, bool] = Field({}, max_length=20)  # of a quiz

    @property
    def pins(self) -> Sequence[TokenSpan]:
        return to_token_spans(self.words)
