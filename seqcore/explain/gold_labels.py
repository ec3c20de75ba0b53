"""Convert the gold annotation that a user types to a path of labels."""

import re

import numpy as np

from seqcore.errors import InputError
from seqcore.explain.decoding import Decoding
from seqcore.i18n import _, ngettext
from seqcore.runtime.arrays import Indices
from seqcore.text import bies
from seqcore.text.batch import CharBatch
from seqcore.text.sentence import Sentence

_WORD_DELIMITERS = re.compile(r"[\s/|·]+")


def parse_gold_labels(decoding: Decoding, annotation: str | Sentence) -> Indices:
    """Return the label index that `annotation` gives each position of `decoding`.

    A typed `annotation` has delimited words for a segmenter. For a tagger it has tags, each either
    alone or as word/TAG. One that does not match the sentence raises `InputError`.
    """
    if isinstance(decoding.batch, CharBatch):
        if isinstance(annotation, Sentence):
            return bies.encode_gold_labels(decoding.batch, [annotation])
        return _parse_words("".join(decoding.symbols), annotation)
    if isinstance(annotation, Sentence):
        tags = [tag or "" for tag in annotation.tags]
    else:
        tags = _parse_tags(decoding.symbols, decoding.labels, annotation)
    return np.array([decoding.labels.index(tag) for tag in tags], np.int32)


def _parse_words(text: str, annotation: str) -> Indices:
    # Whitespace alone is tried first, because `text` may contain the other delimiters.
    for words in (annotation.split(), _WORD_DELIMITERS.split(annotation.strip())):
        if "".join(words) != text:
            continue
        sentence = Sentence.from_words([word for word in words if word.strip()], text=text)
        path = bies.encode_gold_labels(CharBatch.from_texts([text]), [sentence])
        if len(path) == len(text):
            return path
    raise InputError(_("The right answer must be the same sentence, with spaces between words."))


def _parse_tags(words: list[str], labels: list[str], annotation: str) -> list[str]:
    items = annotation.split()
    if len(items) != len(words):
        raise InputError(
            ngettext(
                "The right answer needs a tag for {count} word: {words}",
                "The right answer needs a tag for each of {count} words: {words}",
                len(words),
                words=" · ".join(words),
            )
        )
    tags = []
    for item, word in zip(items, words, strict=True):
        typed_tag = item.removeprefix(f"{word}/")
        tag = typed_tag if typed_tag in labels else typed_tag.upper()
        if tag not in labels:
            raise InputError(
                _(
                    "This model has no tag “{tag}”. Its tags are: {tags}",
                    tag=typed_tag,
                    tags=" ".join(labels),
                )
            )
        tags.append(tag)
    return tags
