"""Fit a new learner on all corrections, and measure how its predictions differ."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
lazy from scipy.stats import permutation_test

from seqcore.models.model import Model
from seqcore.models.options import ProgressCallback, ignore_progress
from seqcore.models.pipeline import combine_components
from seqcore.online import report_keys
from seqcore.online.base_retraining import retrain_component
from seqcore.online.component_learner import MAX_SNAPSHOT_COUNT
from seqcore.online.learner import Learner, scale_progress
from seqcore.text.annotations import count_edits, to_annotation
from seqcore.text.sentence import Sentence
from seqcore.training.evaluation import predict_sentences
from seqcore.training.sampling import sample_evenly

MIN_HOLDOUT_COUNT = 10  # different sentences that are needed before any is held out
_SENTENCES_PER_HELD_OUT = 5
_MAX_COMPARED_SENTENCE_COUNT = 500
_MAX_EXAMPLE_COUNT = 10
_SIGNIFICANCE_LEVEL = 0.05  # two-sided, so it takes six sentences that all favor one model
_PERMUTATION_COUNT = 2000
_PROGRESS_AFTER_BASE = 0.8

type Corpora = Sequence[Sequence[Sentence]]  # the training data of each component of a model


class FittedLearner(NamedTuple):
    """A learner, with the model that it wraps."""

    base: Model
    learner: Learner


def fit_learner(
    base: Model,
    sentences: Sequence[Sentence],
    corpora: Corpora | None = None,
    progress: ProgressCallback = ignore_progress,
) -> FittedLearner:
    """Return a new learner over `base` that has learned `sentences`, which are oldest first.

    With `corpora`, each component of `base` is first trained again on its corpus and `sentences`.
    """
    if corpora is not None:
        base_progress = scale_progress(progress, 0.0, _PROGRESS_AFTER_BASE)
        new_base = _retrain_base(base, sentences, corpora, base_progress)
        learner = Learner(new_base)
        fit_progress = scale_progress(progress, _PROGRESS_AFTER_BASE, 1.0)
        learner.fit(sentences, fit_progress, original_model=base)
        return FittedLearner(new_base, learner)
    learner = Learner(base)
    # Batch updates alone are less accurate than online ones, most of all on few sentences.
    learn_in_order(learner, sentences)
    learner.fit(sentences, progress)
    return FittedLearner(base, learner)


def learn_in_order(learner: Learner, sentences: Sequence[Sentence]) -> None:
    """Make `learner` learn the oldest `sentences` in one fast batch, and the newest one by one."""
    batch_size = max(len(sentences) - MAX_SNAPSHOT_COUNT, 0)
    if batch_size:
        learner.fit(sentences[:batch_size])
    for sentence in sentences[batch_size:]:
        learner.learn_sentence(sentence)


def _retrain_base(
    base: Model, sentences: Sequence[Sentence], corpora: Corpora, progress: ProgressCallback
) -> Model:
    corrected_base = merge_into_base(fit_learner(base, sentences))
    corrections = keep_newest(sentences)
    components = []
    for component, corrected, corpus in zip(
        base.components, corrected_base.components, corpora, strict=True
    ):
        components.append(retrain_component(component, corrected, corpus, corrections))
        progress(len(components) / len(corpora))
    return combine_components(components)


def merge_into_base(fitted: FittedLearner) -> Model:
    """Return the base of `fitted` plus the learned weights, without the learner's rules."""
    merged_components = fitted.learner.merge_weights().components
    components = [
        replace(component, metadata=merged.metadata, sequence_model=merged.sequence_model)
        for component, merged in zip(fitted.base.components, merged_components, strict=True)
    ]
    return combine_components(components)


def keep_newest(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Return the last of `sentences` with each text, in their original order."""
    last_indices = {sentence.text: i for i, sentence in enumerate(sentences)}
    return [sentences[i] for i in sorted(last_indices.values())]


def select_held_out(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Return the newest fifth of the different `sentences`, or none if they are too few.

    The newest sentences are the most like those that the model will annotate next.
    """
    newest = keep_newest(sentences)
    if len(newest) < MIN_HOLDOUT_COUNT:
        return []
    held_out_count = min(len(newest) // _SENTENCES_PER_HELD_OUT, _MAX_COMPARED_SENTENCE_COUNT)
    return newest[-held_out_count:]


def compare_held_out(before: Model, after: Model, held_out: Sequence[Sentence]) -> dict[str, Any]:
    """Return the entries of a report for `held_out`, which neither model may have learned.

    `after` is called better or worse than `before` only if a paired permutation test finds the
    difference in their edits significant. `held_out` must have at least two sentences.
    """
    before_counts = _count_sentence_edits(predict_sentences(before, held_out), held_out)
    after_counts = _count_sentence_edits(predict_sentences(after, held_out), held_out)
    result = permutation_test(
        (np.subtract(after_counts, before_counts),),
        np.sum,
        permutation_type="samples",
        n_resamples=_PERMUTATION_COUNT,
        rng=0,
    )
    is_significant = result.pvalue < _SIGNIFICANCE_LEVEL
    models = {report_keys.BEFORE: before, report_keys.AFTER: after}
    return {
        report_keys.HELD_OUT: compare_models(models, held_out),
        report_keys.IS_WORSE: bool(is_significant and result.statistic > 0),
        report_keys.IS_BETTER: bool(is_significant and result.statistic < 0),
    }


def _count_sentence_edits(predictions: Sequence[Sentence], gold: Sequence[Sentence]) -> list[int]:
    return [
        count_edits(to_annotation(predicted), to_annotation(expected))
        for predicted, expected in zip(predictions, gold, strict=True)
    ]


def compare_models(models: Mapping[str, Model], gold: Sequence[Sentence]) -> dict[str, Any]:
    """Return a report with the scores of each of `models`, under its key, on a sample of `gold`.

    The report also describes the sentences for which the last two models' predictions differ.
    """
    gold = sample_evenly(gold, _MAX_COMPARED_SENTENCE_COUNT)
    word_count = sum(len(sentence.tokens) for sentence in gold)
    report: dict[str, Any] = {report_keys.SENTENCE_COUNT: len(gold)}
    predictions_by_model = []
    for name, model in models.items():
        predictions = predict_sentences(model, gold)
        predictions_by_model.append(predictions)
        edit_counts = _count_sentence_edits(predictions, gold)
        correct_fraction = edit_counts.count(0) / len(gold)
        report[name] = {
            report_keys.EDIT_RATE: round(100 * sum(edit_counts) / word_count, 2),
            report_keys.SENTENCE_ACCURACY: round(100 * correct_fraction, 2),
        }
    prediction_pairs = zip(*predictions_by_model[-2:], strict=True)
    changed_pairs = [(before, after) for before, after in prediction_pairs if before != after]
    report[report_keys.CHANGED_COUNT] = len(changed_pairs)
    report[report_keys.EXAMPLES] = [
        [(sentence.text, to_annotation(sentence)) for sentence in pair]
        for pair in changed_pairs[:_MAX_EXAMPLE_COUNT]
    ]
    return report
