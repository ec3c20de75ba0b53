"""Choose the next sentence to annotate, and measure a save's effect on the pending sentences."""

import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

from db import corrections, sentences
from db.schema import Project, StoredSentence
from seqcore import Learner, Sentence
from seqcore.annotation.uncertainty_sampling import MAX_POOL_SIZE, CandidatePool
from seqcore.training.evaluation import predict_sentences
from seqlab.services.project_model import ProjectModel

_BEFORE_FIRST_POSITION = -1


class _PredictionKey(NamedTuple):
    """The pool's predictions are stale when any of these changes."""

    learner: Learner
    last_correction_id: int
    has_confidence: bool


class AnnotationQueue:
    """A pool of a project's pending sentences, with the predictions of `model` for them.

    In document order, the pool holds the next sentences. With uncertainty sampling, it keeps its
    uncertain sentences, and is refilled from a cursor that moves through the project.
    """

    def __init__(self, model: ProjectModel) -> None:
        self.model = model
        self._pool = CandidatePool()
        self._lock = threading.Lock()
        self._cursor_position = _BEFORE_FIRST_POSITION
        self._prediction_key: _PredictionKey | None = None
        self._needs_confidence = False

    def select_next(self, project: Project, after: StoredSentence | None) -> StoredSentence | None:
        """Return the sentence of `project` to annotate `after` another, or None if none is new."""
        database = self.model.database
        position = after.position if after else _BEFORE_FIRST_POSITION
        if not project.uncertainty_sampling:
            pending = sentences.list_pending(database, project.id, position)
            return pending[0] if pending else None
        with self._lock:
            if after:
                self._pool.mark_reviewed(after.id, after.text)
            self._pool.evict_confident()
            self._fill_pool(project, position)
            sentence_id = self._pool.select_most_uncertain()
        if sentence_id is None:
            return None
        return sentences.find_sentence(database, project.id, sentence_id)

    def measure_save_effect(
        self, project: Project, sentence: StoredSentence, save: Callable[[], object]
    ) -> tuple[int, int]:
        """Call `save`, which stores a correction of `sentence` in `project`.

        Return the number of predictions in the pool that it changed, and the size of the pool.
        """
        with self._lock:
            self._fill_pool(project, sentence.position)
            self._pool.mark_reviewed(sentence.id, sentence.text)
            save()
            return self._refresh_predictions(), len(self._pool.candidates)

    def _fill_pool(self, project: Project, position: int) -> None:
        database = self.model.database
        pool = self._pool
        self._needs_confidence = project.uncertainty_sampling
        if project.uncertainty_sampling:
            pool.filter_candidates(sentences.filter_pending(database, list(pool.candidates)))
            free_count = MAX_POOL_SIZE - len(pool.candidates)
            pending = sentences.list_pending(
                database, project.id, self._cursor_position, free_count
            )
        else:
            pending = sentences.list_pending(database, project.id, position, MAX_POOL_SIZE)
            pool.filter_candidates({row.id for row in pending})
        self._refresh_predictions()
        candidates = ((row.id, Sentence(row.text, [])) for row in pending)
        pool.add_candidates(candidates, self._predict_sentences)
        added_positions = [row.position for row in pending if row.id in pool.candidates]
        if added_positions:
            self._cursor_position = added_positions[-1]

    def _refresh_predictions(self) -> int:
        """Predict the pool again if it is stale, and return the number of changed predictions."""
        key = _PredictionKey(
            self.model.get_learner(),
            corrections.get_last_id(self.model.database),
            self._needs_confidence,
        )
        if key == self._prediction_key:
            return 0
        self._prediction_key = key
        return self._pool.refresh_predictions(self._predict_sentences)

    def _predict_sentences(self, batch: Sequence[Sentence]) -> list[Sentence]:
        return predict_sentences(self.model.get_learner(), batch, confidence=self._needs_confidence)
