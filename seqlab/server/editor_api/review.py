"""The "review" mode, in which the owner adjudicates the annotations of a project's team."""

import functools
from collections.abc import Iterable
from typing import ClassVar

from db import team_sentences
from db.schema import STATUS_DELETED, Project, StoredSentence
from seqcore.annotation.agreement import compute_majority
from seqlab.server.editor_api import requests, responses, views, votes
from seqlab.server.editor_api.handler import ActionMethod
from seqlab.server.editor_api.project import ProjectHandler
from seqlab.server.editor_api.responses import EditorState
from seqlab.services import team_annotations
from seqlab.services.team_annotations import TeamSentence

# The ids of each project's reviewable sentences, by its uid. Ranking them reads every annotation,
# so it is done when the editor opens and when it runs out of sentences, and not after each save.
_queues_by_project: dict[str, list[int]] = {}
_prepared_queues: dict[str, list[int]] = {}  # each is used by the next "open" request


def prepare_queue(project: Project, sentences: Iterable[TeamSentence]) -> None:
    """Rank `sentences`, which the page of `project` has read, so that its editor need not."""
    _prepared_queues[project.uid] = _rank_sentences(sentences)


def _rank_sentences(sentences: Iterable[TeamSentence]) -> list[int]:
    reviewable = [sentence for sentence in sentences if sentence.is_reviewable]
    return [sentence.row.id for sentence in votes.order_by_disagreement(reviewable)]


class ReviewHandler(ProjectHandler):
    """Serves the owner's requests about the team of the project `target_uid`."""

    IS_ADJUDICATION = True

    def open_sentence(self, request: requests.OpenRequest) -> EditorState:
        """Return the state for the requested sentence, or else for the most disputed one."""
        prepared_queue = _prepared_queues.pop(self.project.uid, None)
        if prepared_queue is None:
            self._refresh_queue()
        else:
            _queues_by_project[self.project.uid] = prepared_queue
        is_queued = request.sentence_id in self._get_queue()
        return self._build_state_by_id(request.sentence_id if is_queued else None)

    def open_previous(self, request: requests.PreviousRequest) -> EditorState:
        """Return the state for the sentence before the requested one, or else for the last one."""
        previous_id = votes.select_previous_item(self._get_queue(), request.sentence_id)
        return self._build_state_by_id(previous_id)

    def skip_sentence(self, request: requests.SkipRequest) -> EditorState:
        """Return the state for the sentence after the requested one, without changing a status."""
        return self._build_state(self._select_next(self._get_sentence(request.sentence_id)))

    ACTIONS: ClassVar[frozendict[str, ActionMethod]] = frozendict(
        open=open_sentence,
        previous=open_previous,
        skip=skip_sentence,
        decode=ProjectHandler.decode_sentence,
        save=ProjectHandler.save_annotation,
        undo=ProjectHandler.undo_step,
    )

    @functools.cached_property
    def _adjudicated_ids(self) -> set[int]:
        return team_sentences.list_adjudicated_ids(self.database, self.project.id)

    def _get_queue(self) -> list[int]:
        queue = _queues_by_project.get(self.project.uid)
        return self._refresh_queue() if queue is None else queue

    def _refresh_queue(self) -> list[int]:
        queue = _rank_sentences(team_annotations.list_sentences(self.database, self.project.id))
        _queues_by_project[self.project.uid] = queue
        return queue

    def _select_next(self, current: StoredSentence | None) -> StoredSentence | None:
        stored = self._select_from(self._get_queue(), current)
        if stored and self._find_reviewable(stored):
            return stored
        return self._select_from(self._refresh_queue(), current)

    def _select_from(
        self, queue: list[int], current: StoredSentence | None
    ) -> StoredSentence | None:
        current_id = current.id if current and current.id in queue else None
        next_id = votes.select_next_item(
            queue, current_id, lambda sentence_id: sentence_id not in self._adjudicated_ids
        )
        return self._find_sentence(next_id)

    def _find_reviewable(self, stored: StoredSentence) -> TeamSentence | None:
        if stored.status == STATUS_DELETED:
            return None
        sentence = team_annotations.find_sentence(self.database, stored)
        return sentence if sentence and sentence.is_reviewable else None

    def _build_state(self, stored: StoredSentence | None) -> EditorState:
        sentence = self._find_reviewable(stored) if stored else None
        prefill = None
        if sentence and not sentence.is_adjudicated:
            prefill = sentence.consensus or compute_majority(
                sentence.row.text, sentence.annotations
            )

        state = views.build_editor_state(self.project, stored, prefill)
        queue = self._get_queue()
        adjudicated_count = len(self._adjudicated_ids.intersection(queue))
        state.counts = responses.SentenceCounts(
            saved=adjudicated_count, waiting=len(queue) - adjudicated_count
        )
        state.is_sequential = False
        state.undo_steps = [step for step in state.undo_steps if step.kind == "adjudication"]
        if sentence and state.sentence:
            names = team_annotations.get_rater_names(self.database, self.project.id)
            votes.show_votes(state.sentence, sentence.annotations, names)
            comments = sentence.comments.items()
            state.sentence.metadata += [(names[rater], comment) for rater, comment in comments]
        return state
