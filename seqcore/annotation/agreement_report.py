"""All measures of agreement on a corpus, for the whole group and for each pair of raters."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from seqcore.annotation.agreement import (
    AnnotationsByRater,
    compute_pooled_f1,
    iter_boundary_items,
    iter_tag_items,
)
from seqcore.annotation.coefficients import Agreement, compute_agreement
from seqcore.text.alignment import AnnotatedText, align_annotations
from seqcore.text.annotations import Annotation, is_complete, to_annotation
from seqcore.text.sentence import Sentence


class RatedText(NamedTuple):
    """A text, with the complete annotation of each rater who has one."""

    text: str
    annotations: AnnotationsByRater


class AgreementReport(NamedTuple):
    """The agreement of all raters. The scores are fractions, or None if they are undefined."""

    sentence_count: int  # the texts with at least two raters
    word_f1: float | None
    boundary_f1: float | None
    boundaries: Agreement
    tags: Agreement


class PairAgreement(NamedTuple):
    """The agreement of two raters on the texts that both have annotated."""

    raters: tuple[int, int]
    sentence_count: int
    word_f1: float | None
    tag_agreement: float | None  # the fraction of equal tags, on identically segmented words


def measure_agreement(texts: Iterable[RatedText]) -> AgreementReport:
    """Return the agreement on those of `texts` that have at least two raters."""
    shared_texts = [text for text in texts if len(text.annotations) > 1]
    all_annotations = [text.annotations for text in shared_texts]
    boundary_items = (item for text in shared_texts for item in iter_boundary_items(*text))
    tag_items = (item for annotations in all_annotations for item in iter_tag_items(annotations))
    return AgreementReport(
        sentence_count=len(shared_texts),
        word_f1=compute_pooled_f1(all_annotations, compare_word_spans=True),
        boundary_f1=compute_pooled_f1(all_annotations, compare_word_spans=False),
        boundaries=compute_agreement(boundary_items),
        tags=compute_agreement(tag_items),
    )


def measure_pairs(texts: Iterable[RatedText]) -> list[PairAgreement]:
    """Return the agreement of each pair of raters who have annotated one of `texts` together."""
    annotations_by_pair = defaultdict[tuple[int, int], list[AnnotationsByRater]](list)
    for _text, annotations in texts:
        for pair in itertools.combinations(sorted(annotations), 2):
            annotations_by_pair[pair].append({rater: annotations[rater] for rater in pair})
    results = []
    for pair, all_annotations in sorted(annotations_by_pair.items()):
        tag_items = (item for shared in all_annotations for item in iter_tag_items(shared))
        word_f1 = compute_pooled_f1(all_annotations, compare_word_spans=True)
        tag_agreement = compute_agreement(tag_items).observed
        results.append(PairAgreement(pair, len(all_annotations), word_f1, tag_agreement))
    return results


def merge_corpora(
    corpora: Sequence[Sequence[Sentence]],
) -> tuple[list[RatedText], list[list[Sentence]]]:
    """Match the sentences of `corpora` by their texts. A corpus's index identifies its rater.

    Return each distinct text with its annotations, and for each corpus, the sentences whose words
    can be compared with no other corpus.
    """
    texts: list[str] = []
    annotations_by_text: list[dict[int, Annotation]] = []
    first_sources: list[tuple[int, Sentence]] = []  # the rater and the sentence of each text
    for rater, sentences in enumerate(corpora):
        sources = [AnnotatedText(sentence.text, to_annotation(sentence)) for sentence in sentences]
        annotations, unmatched_indices = align_annotations(sources, texts)
        for index in unmatched_indices:
            annotations[len(texts)] = sources[index].annotation
            texts.append(sources[index].text)
            annotations_by_text.append({})
            first_sources.append((rater, sentences[index]))
        for index, annotation in annotations.items():
            if is_complete(texts[index], annotation):
                annotations_by_text[index][rater] = annotation

    unshared: list[list[Sentence]] = [[] for _corpus in corpora]
    for (rater, sentence), annotations in zip(first_sources, annotations_by_text, strict=True):
        if len(annotations) < 2:
            unshared[rater].append(sentence)
    return list(map(RatedText, texts, annotations_by_text, strict=True)), unshared
