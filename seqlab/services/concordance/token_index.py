"""An in-memory index of a project's words and tags, which each search brings up to date."""

import itertools
import threading
from array import array
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from db import corrections, sentence_search
from db.case_folding import fold_case
from db.sentence_search import SentenceFilter
from seqcore import Learner
from seqcore.models.options import ProgressCallback, ignore_progress
from seqlab.services.concordance.matches import BOUNDARY_ID, Concordance, EncodedCorpus, Vocabulary
from seqlab.services.concordance.predictions import TaggedWords, list_tagged_words
from seqlab.services.concordance.query import Term, find_required_substring
from seqlab.services.project_model import ProjectModel

# Every save changes the model. A search predicts this many sentences again without being asked.
MAX_AUTOMATIC_REFRESH_COUNT = 5000
_BATCH_SIZE = 2000  # sentences


class _Entry(NamedTuple):
    correction_id: int | None  # the sentence's latest correction at the time
    model_revision: int | None  # None if nothing is predicted
    token_ids: bytes  # C ints, of which the last is `BOUNDARY_ID`


class TokenIndex:
    """The sentences of the project of `model`, as ids of (word, tag) pairs.

    A sentence is added when a search first needs it. `model` predicts what is not stored.
    """

    def __init__(self, model: ProjectModel) -> None:
        self.model = model
        self._lock = threading.Lock()
        self._entries: dict[int, _Entry] = {}  # by sentence id
        self._vocabulary = Vocabulary([""], [""], [""])
        self._ids_by_token = {("", ""): BOUNDARY_ID}
        self._model_key: tuple[Learner, int] | None = None
        self._model_revision = 0

    def find_matches(
        self,
        terms: Sequence[Term],
        sentence_filter: SentenceFilter,
        progress: ProgressCallback = ignore_progress,
        *,
        refresh: bool = False,
    ) -> Concordance:
        """Return the matches of `terms` in the sentences that `sentence_filter` selects.

        Stored annotations are always current. The predictions of an earlier model are replaced if
        they are few, or with `refresh`. `progress` receives the indexed fraction, if that is slow.
        """
        with self._lock:
            correction_ids = sentence_search.get_latest_correction_ids(
                self.model.database,
                self.model.project_id,
                sentence_filter,
                find_required_substring(terms),
            )
            learner = self._get_learner()
            changed_ids, stale_ids = self._find_outdated(correction_ids)
            if refresh or len(stale_ids) <= MAX_AUTOMATIC_REFRESH_COUNT:
                changed_ids += stale_ids
                stale_ids = []
            self._index_sentences(learner, changed_ids, progress)
            corpus = self._build_corpus(list(correction_ids))
            return Concordance(corpus, terms, stale_count=len(stale_ids))

    def _get_learner(self) -> Learner:
        """Return the project's learner, and start a new revision if it may have changed."""
        last_correction_id = corrections.get_last_id(self.model.database)
        learner = self.model.get_learner()
        if self._model_key != (learner, last_correction_id):
            self._model_key = (learner, last_correction_id)
            self._model_revision += 1
        return learner

    def _find_outdated(self, correction_ids: dict[int, int | None]) -> tuple[list[int], list[int]]:
        """Return the ids of the new or changed sentences, and of those with old predictions."""
        changed_ids = []
        stale_ids = []
        current_revisions = {None, self._model_revision}
        for sentence_id, correction_id in correction_ids.items():
            entry = self._entries.get(sentence_id)
            if entry is None or entry.correction_id != correction_id:
                changed_ids.append(sentence_id)
            elif entry.model_revision not in current_revisions:
                stale_ids.append(sentence_id)
        return changed_ids, stale_ids

    def _index_sentences(
        self, learner: Learner, sentence_ids: Sequence[int], progress: ProgressCallback
    ) -> None:
        for i, batch in enumerate(itertools.batched(sentence_ids, _BATCH_SIZE, strict=False)):
            if i:
                progress(i * _BATCH_SIZE / len(sentence_ids))
            rows = sentence_search.list_annotated_texts(self.model.database, batch)
            for row, result in zip(rows, list_tagged_words(learner, rows), strict=True):
                revision = self._model_revision if result.is_predicted else None
                entry = _Entry(row.correction_id, revision, self._encode_tokens(result))
                self._entries[row.sentence_id] = entry

    def _encode_tokens(self, result: TaggedWords) -> bytes:
        # Only `BOUNDARY_ID` is 0, so a false value means a new token.
        token_ids = [
            self._ids_by_token.get(token) or self._add_token(*token)
            for token in zip(result.words, result.tags, strict=True)
        ]
        return array("i", [*token_ids, BOUNDARY_ID]).tobytes()

    def _add_token(self, word: str, tag: str) -> int:
        token_id = len(self._ids_by_token)
        self._ids_by_token[word, tag] = token_id
        self._vocabulary.words.append(word)
        self._vocabulary.folded_words.append(fold_case(word))
        self._vocabulary.tags.append(tag)
        return token_id

    def _build_corpus(self, sentence_ids: list[int]) -> EncodedCorpus:
        entries = [self._entries[sentence_id] for sentence_id in sentence_ids]
        token_ids = np.frombuffer(b"".join([entry.token_ids for entry in entries]), np.intc)
        is_predicted = np.array([entry.model_revision is not None for entry in entries], np.bool_)
        return EncodedCorpus(self._vocabulary, token_ids, sentence_ids, is_predicted)
