"""Collect what the owner and each annotator have annotated, in the sentences of the project."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from db import annotators, projects, team_sentences
from db.database import Database, Session
from db.schema import CONFIRMED_STATUSES, Annotator, Correction, Project, StoredSentence
from db.sentences import MAX_SENTENCE_LENGTH
from db.team_sentences import SentenceRow
from seqcore.annotation.agreement import find_consensus
from seqcore.text.alignment import move_words
from seqcore.text.annotations import Annotation, TokenSpan, is_complete
from seqlab.services import teams
from seqlab.services.source_positions import SourceIndex, list_segments

OWNER_RATER = 0  # any other rater is the id of an annotator


@dataclass
class TeamSentence:
    """A sentence of the project, with the work of each rater on it."""

    row: SentenceRow
    annotations: dict[int, Annotation] = field(default_factory=dict)  # complete and confirmed
    comments: dict[int, str] = field(default_factory=dict)
    pending_raters: set[int] = field(default_factory=set)  # who have it in their queue
    latest: Correction | None = None  # in the project itself

    @property
    def is_adjudicated(self) -> bool:
        """Whether the owner has decided on the sentence's annotation."""
        is_confirmed = self.row.status in CONFIRMED_STATUSES
        return is_confirmed and self.latest is not None and self.latest.is_adjudicated

    @property
    def consensus(self) -> Annotation | None:
        """The words that no rater contradicts, or None if the raters disagree."""
        return find_consensus(self.annotations)

    @property
    def is_reviewable(self) -> bool:
        """Whether the owner may adjudicate the sentence, and so see its annotations.

        That must not precede the owner's own annotation. A sentence without a disagreement also
        waits for the other raters, who may yet disagree.
        """
        if self.is_adjudicated or not self.pending_raters:
            return True
        return OWNER_RATER not in self.pending_raters and self.consensus is None


def get_rater_names(database: Database, project_id: int) -> dict[int, str]:
    """Return the name of each rater of `project_id`, starting with the owner."""
    team = annotators.list_annotators(database, project_id)
    return {OWNER_RATER: teams.get_owner_label()} | {member.id: member.name for member in team}


def list_sentences(database: Database, project_id: int) -> list[TeamSentence]:
    """Return the result of `read_sentences` for `project_id`, in a transaction of its own."""
    with database.read() as session:
        return read_sentences(session, project_id)


def read_sentences(session: Session, project_id: int) -> list[TeamSentence]:
    """Return the sentences of `project_id` that an annotator has annotated, in document order."""
    workspace_ids = projects.list_workspace_ids(session, project_id)
    last_rows = [
        team_sentences.find_last_confirmed(session, workspace_id) for workspace_id in workspace_ids
    ]
    # People annotate from the start, so most of a large project comes after `last_rows`.
    stop = max(map(_get_source_end, filter(None, last_rows)), default=0)
    return _collect_work(session, project_id, range(stop))


def find_sentence(database: Database, stored: StoredSentence) -> TeamSentence | None:
    """Return the work on the sentence `stored`, or None if no annotator has annotated it."""
    own_positions = range(stored.position, stored.position + 1)
    with database.read() as session:
        matches = _collect_work(session, stored.project_id, own_positions)
    return matches[0] if matches else None


def _get_source_end(row: SentenceRow) -> int:
    """Return the source position after `row`. Each copy of its characters starts before that."""
    return list_segments(row)[-1].end


def _collect_work(session: Session, project_id: int, positions: range) -> list[TeamSentence]:
    """Return the sentences of `project_id` at `positions` that an annotator has annotated."""
    rows = team_sentences.list_rows(session, project_id, positions)
    if not rows:
        return []
    nearby_positions = range(positions.start - MAX_SENTENCE_LENGTH, _get_source_end(rows[-1]))
    team = annotators.read_annotators(session, project_id)
    all_sentences = list(map(TeamSentence, rows))
    source_index = SourceIndex(rows)
    for annotator in team:
        share = team_sentences.list_share(session, annotator.workspace_id, nearby_positions)
        _add_annotator_work(all_sentences, source_index, annotator, share)

    annotated = [sentence for sentence in all_sentences if sentence.annotations]
    sentence_ids = [sentence.row.id for sentence in annotated]
    latest_corrections = team_sentences.get_many_latest_corrections(session, sentence_ids)
    owner_has_share = session.get_one(Project, project_id).owner_has_share
    for sentence in annotated:
        sentence.latest = latest_corrections.get(sentence.row.id)
        annotation = sentence.latest.independent_annotation if sentence.latest else []
        if is_complete(sentence.row.text, annotation):
            sentence.annotations = {OWNER_RATER: annotation} | sentence.annotations
        if owner_has_share and sentence.row.is_pending:
            sentence.pending_raters.add(OWNER_RATER)
    return annotated


def _add_annotator_work(
    sentences: Sequence[TeamSentence],
    source_index: SourceIndex,
    annotator: Annotator,
    share: Sequence[tuple[SentenceRow, Annotation | None]],
) -> None:
    """Add the `share` of `annotator` to `sentences`, which `source_index` has indexed."""
    moved_words = defaultdict[int, list[TokenSpan]](list)
    for row, annotation in share:
        indices = source_index.find_overlapping(row)
        for index in indices:
            sentence = sentences[index]
            if row.comment:
                sentence.comments[annotator.id] = row.comment
            if row.is_pending and annotator.has_share:
                sentence.pending_raters.add(annotator.id)
        if not annotation or not indices:
            continue
        sentence = sentences[min(indices)]
        if len(indices) == 1 and sentence.row.text == row.text:
            sentence.annotations[annotator.id] = annotation
        else:
            for index, word in move_words(annotation, source_index.locate_characters(row)):
                moved_words[index].append(word)
    for index, words in moved_words.items():
        if is_complete(sentences[index].row.text, words):
            sentences[index].annotations[annotator.id] = words
