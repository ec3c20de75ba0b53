"""Store a user's correction, and reconcile it with those stored since the user began to edit."""

from collections.abc import Sequence

from db import corrections, steps
from db.database import Database
from db.schema import (
    KIND_BULK_FIX,
    STATUS_ACCEPTED,
    STATUS_CORRECTED,
    STATUS_DELETED,
    Correction,
    StepKind,
    StoredSentence,
)
from seqcore.errors import InputError
from seqcore.i18n import _
from seqcore.text.annotations import (
    Annotation,
    TokenSpan,
    compact_annotation,
    find_differences,
    overlaps_any,
    to_token_spans,
)
from seqcore.text.sentence import Span
from seqlab.services import project_management
from seqlab.services.word_spans import overlay_words


def save_correction(
    database: Database,
    correction: Correction,
    initial_annotation: Annotation,
    edited_spans: Sequence[Span] | None = None,
) -> Correction:
    """Store `correction`, unless its uid is stored already. Return the stored correction.

    `initial_annotation` is what the editor opened with. The bulk fixes since then are merged into
    `correction`, except in `edited_spans`, which default to its differences from that annotation.
    If another save since then contradicts it, it is stored as a conflict, and is not in use.
    A `correction` that `is_adjudicated` keeps the owner's earlier annotation.
    """
    if edited_spans is None:
        differences = find_differences(initial_annotation, correction.annotation)
        edited_spans = [(difference.start, difference.end) for difference in differences]
    with database.write() as session:
        history = corrections.read_history(session, correction.sentence_id)
        for earlier in history:
            if earlier.uid == correction.uid:
                return earlier
        sentence = session.get_one(StoredSentence, correction.sentence_id)
        if steps.find_step(session, sentence.project_id, correction.uid):
            raise InputError(_("another step already has the UID {uid!r}", uid=correction.uid))
        words = to_token_spans(correction.annotation)
        saved_words, fixed_words = _find_unseen_words(history, correction.parent_uid)
        correction.conflict = sentence.status == STATUS_DELETED or not set(saved_words) <= set(
            words
        )
        if not correction.conflict:
            kept_fixes = [word for word in fixed_words if not overlaps_any(word[:2], edited_spans)]
            words = overlay_words(sentence.text, words, kept_fixes)

        is_edited = words != to_token_spans(initial_annotation)
        was_edited = sentence.status == STATUS_CORRECTED
        correction.status = STATUS_CORRECTED if is_edited or was_edited else STATUS_ACCEPTED
        correction.annotation = compact_annotation(words)
        project_management.add_tags(session, sentence.project_id, (word.tag for word in words))
        effective_history = _filter_effective(history)
        step_kind: StepKind = "adjudication" if correction.is_adjudicated else "save"
        latest = effective_history[-1] if effective_history else None
        if correction.is_adjudicated:
            correction.mark_adjudicated(latest)
        else:
            correction.inherit_adjudication(latest)
        session.add(correction)
        if not correction.conflict:
            sentence.status = correction.status
            steps.add_step(
                session, sentence.project_id, correction.uid, step_kind, 1, sentence.text
            )
    return correction


def _filter_effective(history: Sequence[Correction]) -> list[Correction]:
    return [entry for entry in history if not entry.reverted and not entry.conflict]


def _find_unseen_words(
    history: Sequence[Correction], parent_uid: str | None
) -> tuple[list[TokenSpan], list[TokenSpan]]:
    """Return the words that were stored in `history` after the correction `parent_uid`.

    The first list has those of the last save or import, and the second those of later bulk fixes.
    """
    parent_id = next((entry.id for entry in history if entry.uid == parent_uid), 0)
    entries = _filter_effective(history)
    if not entries:
        return [], []
    latest_words = to_token_spans(entries[-1].annotation)
    for entry in reversed(entries):
        is_unseen = entry.id > parent_id
        if is_unseen and entry.kind == KIND_BULK_FIX:
            continue
        words = to_token_spans(entry.annotation)
        fixed_words = [word for word in latest_words if word not in words]
        return words if is_unseen else [], fixed_words
    return [], latest_words
