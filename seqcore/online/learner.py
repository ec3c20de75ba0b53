"""A model that learns from corrections, without changing the model that it wraps."""

from collections.abc import Iterable, Sequence

from seqcore.errors import InputError
from seqcore.i18n import _
from seqcore.models.model import Component, Model
from seqcore.models.options import ProgressCallback, ignore_progress
from seqcore.models.pipeline import combine_components
from seqcore.online.component_learner import ComponentLearner
from seqcore.online.state import restore_learners, serialize_state
from seqcore.text.arguments import to_strings
from seqcore.text.sentence import Sentence, Span, to_sentences


class Learner(Model):
    """Wraps `model`, which is a segmenter, a tagger or a pipeline, and has the same methods."""

    def __init__(self, model: Model) -> None:
        self._learners = [ComponentLearner(component) for component in model.components]
        self._model = combine_components(self.components)

    @property
    def components(self) -> Sequence[Component]:
        """The components of the wrapped model, with the corrections applied."""
        return [learner.model for learner in self._learners]

    def segment(self, texts: Iterable[str]) -> list[list[str]]:
        """Return the words of each of `texts`."""
        return self._model.segment(texts)

    def tag(self, sentences: Iterable[Iterable[str]]) -> list[list[str]]:
        """Return the tags of each list of words in `sentences`."""
        return self._model.tag(sentences)

    def annotate(
        self, text: str, spans: Sequence[Span], *, confidence: bool = False
    ) -> list[Sentence]:
        """Return one analyzed sentence for each of the `spans` of `text`."""
        return self._model.annotate(text, spans, confidence=confidence)

    def learn(
        self,
        words: Iterable[str],
        tags: Iterable[str | None] | None = None,
        *,
        text: str | None = None,
    ) -> None:
        """Learn one sentence's `words` and `tags` immediately. A new tag is added to the model.

        A tag of None is unknown. `text` is the sentence as written. By default it is `words`,
        joined by spaces if the model's training text was spaced, and by nothing otherwise.
        """
        words = to_strings(words, "words")
        if text is None:
            separator = " " if self.components[0].metadata.spaced else ""
            text = separator.join(words)
        self.learn_sentence(Sentence.from_words(words, tags, text))

    def learn_sentence(self, sentence: Sentence) -> None:
        """Learn `sentence` immediately, in each component for which it has a label."""
        examples_by_learner = self._select_examples([sentence])
        for learner, examples in zip(self._learners, examples_by_learner, strict=True):
            if examples:
                learner.learn(examples[0])

    def fit(
        self,
        sentences: Iterable[Sentence],
        progress: ProgressCallback = ignore_progress,
        *,
        original_model: Model | None = None,
    ) -> None:
        """Learn many `sentences` together: one gradient step each, then shuffled passes.

        `sentences` are ordered from oldest to newest, and the newer wins a contradiction.
        `progress` receives the completed fraction, from 0 to 1. If the wrapped model was itself
        trained on `sentences`, `original_model` is the model that they corrected.
        """
        examples_by_learner = self._select_examples(sentences)
        stage_size = 1 / len(self._learners)
        for i, learner in enumerate(self._learners):
            stage_progress = scale_progress(progress, i * stage_size, (i + 1) * stage_size)
            original = original_model.components[i] if original_model else learner.base
            learner.fit(examples_by_learner[i], original, stage_progress)

    def get_learned_texts(self) -> set[str]:
        """Return the text of each example that a component has stored."""
        return {example.text for learner in self._learners for example in learner.examples}

    def has_snapshot(self, sentence: Sentence) -> bool:
        """Return whether `sentence` was learned recently enough for `merge_weights` to revert."""
        return self._learners[0].get_snapshot(sentence) is not None

    def merge_weights(self, before: Sentence | None = None) -> Model:
        """Return an independent linear model that makes the same predictions.

        With `before`, that sentence's features have their weights from before it was learned.
        """
        return combine_components([learner.merge_weights(before) for learner in self._learners])

    def state(self) -> bytes:
        """Return the learned weights, labels and words, in safetensors format."""
        return serialize_state(self._learners)

    def restore(self, state: bytes, sentences: Iterable[Sentence] = ()) -> None:
        """Replace what this learner has learned with the `state` of a learner over the same model.

        `sentences` are the examples that it had learned, oldest first, which later updates replay.
        Raise `InputError`, and change nothing, if `state` is damaged or is another model's.
        """
        bases = [learner.base for learner in self._learners]
        self._learners = restore_learners(bases, state, _to_examples(sentences))
        self._model = combine_components(self.components)

    def _select_examples(self, sentences: Iterable[Sentence]) -> list[list[Sentence]]:
        """Return the examples in `sentences` for each component, or raise `InputError`."""
        sentences = _to_examples(sentences)
        examples_by_learner = [learner.select_examples(sentences) for learner in self._learners]
        if not any(examples_by_learner) and any(sentence.tokens for sentence in sentences):
            raise InputError(_("a tagger needs a tag for at least one word, but no word has a tag"))
        return examples_by_learner


def scale_progress(progress: ProgressCallback, start: float, stop: float) -> ProgressCallback:
    """Return a callback for one stage, which reports to `progress` from `start` to `stop`."""
    return lambda fraction: progress(start + (stop - start) * fraction)


def _to_examples(values: Iterable[Sentence]) -> list[Sentence]:
    """Return the sentences in `values`, or raise `InputError` if one cannot be learned."""
    sentences = to_sentences(values)
    for sentence in sentences:
        if sentence.partial or (sentence.text.strip() and not sentence.tokens):
            message = _("a correction needs every word of its sentence, but {text!r} is partial")
            raise InputError(message.format(text=sentence.text))
        for token in sentence.tokens:
            if not (token.tag is None or isinstance(token.tag, str)):
                message = _("expected the tag of {word!r} to be a string, got {tag!r}")
                raise InputError(message.format(word=token.text, tag=token.tag))
    return sentences
