"""Train a base model again, on its corpus together with the corrections."""

from collections.abc import Sequence
from dataclasses import replace

from seqcore.models.averaging import average_components
from seqcore.models.model import Component
from seqcore.models.options import Options
from seqcore.models.registry import get_algorithm
from seqcore.models.tagger import Tagger
from seqcore.text.sentence import Sentence
from seqcore.training.distillation import compute_gold_fraction
from seqcore.training.evaluation import predict_sentences
from seqcore.training.train import train

MIN_TRAINING_COUNT = 50  # on fewer sentences, training from scratch can lose to the learner
_CORRECTION_REPEAT_COUNT = 10  # weights the corrections against a corpus
_RETRAINED_WEIGHT = 0.4  # of the retrained model, in the mean with the corrected one


def retrain_component(
    base: Component,
    corrected: Component,
    corpus: Sequence[Sentence],
    corrections: Sequence[Sentence],
) -> Component:
    """Return a replacement for `base` that is trained on `corpus` and `corrections`.

    `corrected` is `base` with the merged weights of a learner that has learned `corrections`.
    """
    if not corpus:
        return _train_like(base, corrections) if _is_trainable(base, corrections) else corrected
    sentences = _relabel_corpus(corpus, base, corrected)
    sentences += list(corrections) * _CORRECTION_REPEAT_COUNT
    # Calibration would hold out copies of training sentences, and the scale hardly changes.
    retrained = _train_like(base, sentences, base.metadata.temperature)
    # The two models make different errors, so their mean is more accurate than either.
    # That is not so for a distilled base: the retrained model lacks most of its features, and even
    # a weight in proportion to the gold data loses accuracy on text from other domains.
    weight = _RETRAINED_WEIGHT * compute_gold_fraction(base.metadata) ** 2
    return average_components(corrected, retrained, weight)


def _is_trainable(component: Component, corrections: Sequence[Sentence]) -> bool:
    """Return whether `corrections` alone are enough to train `component` from scratch."""
    get_gold_tags = component.metadata.task.get_gold_tags
    # A tagger that is trained from scratch cannot leave a word untagged.
    is_fully_labeled = all(all(get_gold_tags(sentence)) for sentence in corrections)
    return is_fully_labeled and len(corrections) >= MIN_TRAINING_COUNT


def _relabel_corpus(
    corpus: Sequence[Sentence], base: Component, corrected: Component
) -> list[Sentence]:
    """Return `corpus`, with the prediction of `corrected` wherever it differs from that of `base`.

    If the corpus contradicted the corrections, training would memorize them as exceptions, however
    often they were repeated.
    """
    predictions = zip(corpus, _predict(base, corpus), _predict(corrected, corpus), strict=True)
    return [gold if before == after else after for gold, before, after in predictions]


def _predict(component: Component, sentences: Sequence[Sentence]) -> list[Sentence]:
    if isinstance(component, Tagger):
        return component.retag(sentences)
    return predict_sentences(component, sentences)


def _train_like(
    component: Component, sentences: Sequence[Sentence], temperature: float | None = None
) -> Component:
    """Return `component`, trained from scratch on `sentences` with the same configuration."""
    metadata = component.metadata
    hyperparameters = get_algorithm(metadata.algorithm).hyperparameters
    setting_names = hyperparameters.get_fields().keys() & metadata.settings
    options = Options(
        lexicon=component.sequence_model.lexicon,
        templates=metadata.settings["templates"],
        settings={name: metadata.settings[name] for name in setting_names},
        folds_script=metadata.folds_script,  # the weights of the two models may be averaged
    )
    trained = train(
        metadata.algorithm,
        metadata.task.name,
        sentences,
        options=options,
        temperature=temperature,
        check_words=False,  # corrections may be single terms or single characters
    )
    trained.metadata.name = metadata.name
    trained.metadata.standard = metadata.standard
    trained.metadata.licence = metadata.licence
    trained.metadata.spaces_in_words |= metadata.spaces_in_words
    # Copying `component` keeps its other fields, such as the user's word list.
    return replace(
        component,
        metadata=trained.metadata,
        sequence_model=trained.sequence_model,
        vocabulary=trained.vocabulary,
    )
