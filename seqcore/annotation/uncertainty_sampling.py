"""Choose the next sentence to annotate: the one about which the model is the most uncertain."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from seqcore.text.sentence import Sentence

MAX_POOL_SIZE = 200  # sentences
_MAX_POOL_LENGTH = 12_000  # characters
_EVICTION_COUNT = 60
_RECENT_SENTENCE_COUNT = 200  # reviewed sentences whose near-duplicates are postponed
_DUPLICATE_OVERLAP = 0.6  # near-duplicates share more than this fraction of character trigrams

# Returns the prediction for each sentence, with the confidence of each token.
type Predictor = Callable[[Sequence[Sentence]], list[Sentence]]


class _Candidate(NamedTuple):
    sentence: Sentence  # the latest prediction
    uncertainty: float


def compute_uncertainty(sentence: Sentence) -> float:
    """Return the expected errors per word in the predicted `sentence`.

    One is added to the word count, as the fixed cost of reviewing a sentence.
    """
    expected_error_count = sum([1 - (token.confidence or 0) for token in sentence.tokens])
    return expected_error_count / (len(sentence.tokens) + 1)


class CandidatePool:
    """A subset of the pending sentences, small enough to decode again after each correction."""

    def __init__(self) -> None:
        self.candidates: dict[int, _Candidate] = {}  # by sentence ID
        self._recent_trigrams: deque[set[str]] = deque(maxlen=_RECENT_SENTENCE_COUNT)

    def filter_candidates(self, sentence_ids: Collection[int]) -> None:
        """Remove each candidate that is not in `sentence_ids`."""
        self.candidates = {
            sentence_id: candidate
            for sentence_id, candidate in self.candidates.items()
            if sentence_id in sentence_ids
        }

    def evict_confident(self) -> None:
        """Remove the most confident candidates, so that every pending sentence eventually enters.

        About half of a small pool is kept.
        """
        pool_size = len(self.candidates)
        kept_count = max(pool_size - _EVICTION_COUNT, pool_size // 2)
        self.filter_candidates(set(self._rank_candidates()[:kept_count]))

    def add_candidates(self, pending: Iterable[tuple[int, Sentence]], predict: Predictor) -> None:
        """Add the (ID, sentence) pairs of `pending` until the pool is full, and `predict` them."""
        pool_length = sum(len(candidate.sentence.text) for candidate in self.candidates.values())
        new_sentences: dict[int, Sentence] = {}
        for sentence_id, sentence in pending:
            if sentence_id not in self.candidates:
                new_sentences[sentence_id] = sentence
                pool_length += len(sentence.text)
            pool_size = len(self.candidates) + len(new_sentences)
            if pool_length >= _MAX_POOL_LENGTH or pool_size >= MAX_POOL_SIZE:
                break
        self._store_predictions(new_sentences, predict)

    def refresh_predictions(self, predict: Predictor) -> int:
        """Call `predict` on every candidate again, and return how many predictions changed."""
        previous_predictions = {
            sentence_id: candidate.sentence for sentence_id, candidate in self.candidates.items()
        }
        self._store_predictions(previous_predictions, predict)
        return sum(
            _list_tagged_words(previous)
            != _list_tagged_words(self.candidates[sentence_id].sentence)
            for sentence_id, previous in previous_predictions.items()
        )

    def mark_reviewed(self, sentence_id: int, text: str) -> None:
        """Remove the candidate `sentence_id`, and postpone the near-duplicates of its `text`."""
        self.candidates.pop(sentence_id, None)
        self._recent_trigrams.append(_extract_trigrams(text))

    def select_most_uncertain(self) -> int | None:
        """Return the ID of the most uncertain candidate, or None if the pool is empty.

        A near-duplicate of a recently reviewed sentence is selected only if nothing else is left.
        """
        ranked_ids = self._rank_candidates()
        for sentence_id in ranked_ids:
            candidate = self.candidates[sentence_id]
            if not self._is_near_duplicate(candidate.sentence.text):
                return sentence_id
            self.candidates[sentence_id] = candidate._replace(uncertainty=0.0)
        return ranked_ids[0] if ranked_ids else None

    def _is_near_duplicate(self, text: str) -> bool:
        trigrams = _extract_trigrams(text)
        return any(
            len(trigrams & recent) > _DUPLICATE_OVERLAP * max(len(trigrams), len(recent))
            for recent in self._recent_trigrams
        )

    def _rank_candidates(self) -> list[int]:
        """Return the sentence IDs, the most uncertain first."""
        candidates = self.candidates
        return sorted(candidates, key=lambda sentence_id: -candidates[sentence_id].uncertainty)

    def _store_predictions(self, sentences: dict[int, Sentence], predict: Predictor) -> None:
        if not sentences:
            return
        predictions = predict(list(sentences.values()))
        for sentence_id, prediction in zip(sentences, predictions, strict=True):
            self.candidates[sentence_id] = _Candidate(prediction, compute_uncertainty(prediction))


def _list_tagged_words(sentence: Sentence) -> list[tuple[str, str | None]]:
    return [(token.text, token.tag) for token in sentence.tokens]


def _extract_trigrams(text: str) -> set[str]:
    padded_text = f" {text.casefold()} "
    return {padded_text[i : i + 3] for i in range(len(padded_text) - 2)}
