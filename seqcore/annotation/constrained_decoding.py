"""Decode a sentence under constraints: the words and tags that an annotator has fixed."""

import bisect
import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from seqcore.decode import Lattice
from seqcore.errors import InputError
from seqcore.i18n import _
from seqcore.models.model import Model
from seqcore.models.pipeline import as_pipeline
from seqcore.models.segmenter import Segmenter
from seqcore.models.tagger import Tagger
from seqcore.text.annotations import Annotation, TokenSpan, is_complete, to_token_spans
from seqcore.text.batch import UNKNOWN_LABEL, CharBatch
from seqcore.text.gap_rules import GAP_ALWAYS_JOIN, GAP_ALWAYS_SPLIT, GAP_JOIN, GAP_SPLIT
from seqcore.text.sentence import Sentence, Span, Token


class Suggestion(NamedTuple):
    """The result of `suggest_annotation`."""

    sentence: Sentence
    rankings: list[list[tuple[str, float]]]  # each word's tags and probabilities, highest first


def find_grapheme_spans(text: str) -> list[Span]:
    """Return the spans of the visible grapheme clusters of `text`, which no word may split.

    >>> find_grapheme_spans("a bc")
    [(0, 1), (2, 3), (3, 4)]
    """
    batch = CharBatch.from_texts([text])
    can_split = batch.gap_rules != GAP_ALWAYS_JOIN
    starts = batch.text_offsets[can_split[:-1]]
    ends = batch.text_offsets[can_split[1:]] + 1
    return list(zip(starts.tolist(), ends.tolist(), strict=True))


def validate_annotation(text: str, tokens: Sequence[TokenSpan]) -> None:
    """Raise `InputError` unless `tokens` are valid words that cover all of `text`."""
    constrain_words(CharBatch.from_texts([text]), tokens)
    if not is_complete(text, tokens):
        raise InputError(_("expected words that cover the whole sentence"))


def constrain_words(batch: CharBatch, constraints: Annotation) -> None:
    """Change the gap rules of `batch` so that each span in `constraints` is one word.

    Raise `InputError` if the spans are invalid or unordered, or break a rule that always holds.
    """
    # For one word at a time, lists are several times faster than arrays.
    text_offsets = batch.text_offsets.tolist()
    gap_rules = batch.gap_rules.tolist()
    inner_gaps: list[int] = []
    boundary_gaps: list[int] = []
    previous_span = None
    min_start = 0
    for start, end, _tag, form in to_token_spans(constraints):
        if form and (start, end) == previous_span:
            continue  # another word of the same multiword token
        first = bisect.bisect_left(text_offsets, start)
        stop = bisect.bisect_left(text_offsets, end)
        is_aligned = (
            first < stop and text_offsets[first] == start and text_offsets[stop - 1] + 1 == end
        )
        if not is_aligned or start < min_start:
            message = _("expected a word from offset {start} to {end}, after the previous word")
            raise InputError(message.format(start=start, end=end))
        inner_rules = gap_rules[first + 1 : stop]
        boundary_rules = (gap_rules[first], gap_rules[stop])
        if GAP_ALWAYS_JOIN in boundary_rules or GAP_ALWAYS_SPLIT in inner_rules:
            message = _(
                "the word from offset {start} to {end} contains a line break,"
                " or only part of a character"
            )
            raise InputError(message.format(start=start, end=end))
        inner_gaps += range(first + 1, stop)
        boundary_gaps += (first, stop)
        previous_span = (start, end)
        min_start = end
    batch.override_rules(np.array(inner_gaps, np.int64), GAP_JOIN)
    batch.override_rules(np.array(boundary_gaps, np.int64), GAP_SPLIT)


def suggest_annotation(
    model: Model, text: str, constraints: Sequence[TokenSpan] = ()
) -> Suggestion:
    """Return the best words and tags for `text` among those that satisfy `constraints`.

    `model` must have a segmenter and a tagger.
    """
    pipeline = as_pipeline(model)
    sentence = segment_with_constraints(pipeline.segmenter, text, constraints)
    return _tag_with_constraints(pipeline.tagger, sentence)


def segment_with_constraints(
    segmenter: Segmenter, text: str, constraints: Sequence[TokenSpan]
) -> Sentence:
    """Return the best segmentation of `text`. Only the tokens of `constraints` have tags."""
    batch = segmenter.make_batch([text])
    constrain_words(batch, constraints)
    [sentence] = segmenter.decode_sentences(batch, [text], [0], confidence=True)
    # A multiword token has several constraints with the same start.
    constraints_by_start = {
        start: list(group)
        for start, group in itertools.groupby(constraints, lambda constraint: constraint.start)
    }
    tokens = []
    for token in sentence.tokens:
        if token.start in constraints_by_start:
            tokens += [
                token._replace(text=constraint.form or token.text, tag=constraint.tag)
                for constraint in constraints_by_start[token.start]
            ]
        else:
            tokens.append(token)
    return Sentence(text, tokens)


def constrain_tags(tagger: Tagger, lattice: Lattice, tags: Sequence[str | None]) -> Lattice:
    """Return `lattice`, which is from `tagger`, with only the paths that have each of `tags`.

    None, and a tag that `tagger` has not learned yet, constrain nothing.
    """
    labels: Sequence[str | None] = tagger.metadata.labels[: len(lattice.start)]
    indices_by_label = {label: index for index, label in enumerate(labels)}
    indices = np.array([indices_by_label.get(tag, UNKNOWN_LABEL) for tag in tags], np.int32)
    is_allowed = (indices[:, None] == np.arange(len(labels))) | (indices[:, None] == UNKNOWN_LABEL)
    return tagger.constrain_labels(lattice, is_allowed)


def _tag_with_constraints(tagger: Tagger, sentence: Sentence) -> Suggestion:
    """Return `sentence` with a tag for each untagged word, and each word's ranking of tags."""
    batch = tagger.make_batch([sentence.words])
    free_lattice = tagger.build_lattice(batch)
    # Another thread may have added labels to a learner since the lattice was built.
    labels = tagger.metadata.labels[: len(free_lattice.start)]
    fixed_tags = sentence.tags
    constrained_lattice = constrain_tags(tagger, free_lattice, fixed_tags)
    path = tagger.sequence_model.decode(batch, constrained_lattice)

    # Under its own constraint a word has only one possible tag, so it is ranked without any.
    is_fixed = np.array([tag is not None for tag in fixed_tags], np.bool_)
    free_marginals = tagger.compute_posterior(batch, free_lattice).marginals
    constrained_marginals = tagger.compute_posterior(batch, constrained_lattice).marginals
    marginals = np.where(is_fixed[:, None], free_marginals, constrained_marginals)

    tokens = []
    rankings = []
    for token, label_index, row in zip(sentence.tokens, path, marginals.tolist(), strict=True):
        probabilities = dict(zip(labels, row, strict=True))
        tag = token.tag or labels[label_index]
        confidence = probabilities.get(tag, 0.0) * (token.confidence or 0.0)
        tokens.append(Token(token.text, token.start, token.end, tag, confidence))
        rankings.append(sorted(probabilities.items(), key=lambda item: -item[1]))
    return Suggestion(Sentence(sentence.text, tokens), rankings)
