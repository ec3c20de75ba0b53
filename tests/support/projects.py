"""Drive a stored project from a test, as a user of the editor would."""

from db import corrections, projects, sentence_metadata, sentence_search
from db.dialects import encode_json
from db.schema import Correction, generate_uid
from seqcore.text.annotations import is_complete, to_annotation, to_sentence, to_token_spans
from seqlab.services import (
    bulk_fixes,
    corpus_export,
    corpus_import,
    editing,
    sentence_boundaries,
    undo,
)
from seqlab.services.project_model import ProjectModel

AUTHOR = "tester"
MAX_ROW_COUNT = 1000

# A sentence, and two annotations of it that no starter predicts.
SHOP_TEXT = "青禾书店开门了"
SHOP_ANNOTATION = [(0, 4, "PROPN"), (4, 5, "VERB"), (5, 7, "X")]
OTHER_ANNOTATION = [(0, 1, "ADJ"), (1, 7, "NOUN")]


def predict_shop_text(model):
    """Return the annotation of `SHOP_TEXT` by the project model `model`, once it is up to date."""
    [sentence] = model.wait_until_synchronized().learner.analyze(SHOP_TEXT)
    return to_annotation(sentence)


def format_sentence(sentence, correction):
    """Return `sentence` as word/TAG pairs if `correction` has all its words, or else its text."""
    if correction is None or not is_complete(sentence.text, correction.annotation):
        return sentence.text
    tokens = to_sentence(sentence.text, correction.annotation).tokens
    return " ".join(f"{token.text}/{token.tag}" for token in tokens)


def list_history(database, sentence_id):
    """Return the corrections of `sentence_id`, oldest first."""
    with database.read() as session:
        return corrections.read_history(session, sentence_id)


class ProjectDriver:
    """Shortcuts for the services, bound to `project` in `database`."""

    def __init__(self, database, project):
        self.database = database
        self.project = project
        self.id = project.id

    def reload_project(self):
        """Return the project's row as it is stored now."""
        return projects.get_project(self.database, self.id)

    def load_model(self):
        """Return a new project model, as a restarted server would build it."""
        return ProjectModel(self.database, self.reload_project())

    def import_text(self, text, name="a.txt", **options):
        """Import `text` as the file `name`, and return the result of `store_uploads`."""
        upload = corpus_import.parse_upload(self.project, text.encode(), name)
        return corpus_import.store_uploads(self.database, self.id, [upload], AUTHOR, **options)

    def import_with_metadata(self, metadata_by_text):
        """Import each key of `metadata_by_text` as a raw sentence, with its value as metadata."""
        content = "\n".join(metadata_by_text).encode()
        upload = corpus_import.parse_upload(self.project, content, "a.txt", format="lines")
        upload.rows = [
            row._replace(metadata_json=encode_json(fields) if fields else "")
            for row, fields in zip(upload.rows, metadata_by_text.values(), strict=True)
        ]
        corpus_import.store_uploads(self.database, self.id, [upload], AUTHOR)

    def list_metadata(self):
        """Return the metadata of each sentence, in document order."""
        sentence_ids = [sentence.id for sentence, _correction in self.search_rows()]
        with self.database.read() as session:
            metadata = sentence_metadata.get_metadata(session, sentence_ids)
        return [metadata.get(sentence_id, {}) for sentence_id in sentence_ids]

    def export_corpus(self, format, **options):
        """Return the `ExportResult` of all sentences in `format`."""
        return corpus_export.export_corpus(self.database, self.project, format, **options)

    def export_text(self, format):
        """Return all sentences as the text of one file in `format`."""
        return self.export_corpus(format).files[""].decode()

    def search_rows(self, **conditions):
        """Return (sentence, latest correction) of the matches of a `SentenceFilter`."""
        sentence_filter = sentence_search.SentenceFilter(**conditions)
        return sentence_search.search_sentences(
            self.database, self.id, sentence_filter, 0, MAX_ROW_COUNT
        )

    def list_sentences(self, **conditions):
        """Return (result of `format_sentence`, status) of the matches of a `SentenceFilter`."""
        return [
            (format_sentence(sentence, correction), sentence.status)
            for sentence, correction in self.search_rows(**conditions)
        ]

    def save_annotation(self, annotation, sentence_id=1, *, uid=None, parent_uid=..., initial=()):
        """Save `annotation` over the prediction `initial`. Return the correction.

        By default, the parent is the sentence's last correction that is not reverted.
        """
        if parent_uid is ...:
            history = list_history(self.database, sentence_id)
            uids = [correction.uid for correction in history if not correction.reverted]
            parent_uid = uids[-1] if uids else None
        correction = Correction(
            uid=uid or generate_uid(),
            parent_uid=parent_uid,
            sentence_id=sentence_id,
            author=AUTHOR,
            annotation=annotation,
            prediction=initial,
        )
        return editing.save_correction(self.database, correction, initial)

    def apply_fix(self, string, words, uid="fix"):
        """Apply `words` to every occurrence of `string`. Return the number of occurrences."""
        fix = bulk_fixes.Fix(string, to_token_spans(words))
        targets = [
            (item.sentence.id, item.start, item.correction.uid if item.correction else None)
            for item in bulk_fixes.find_occurrences(self.database, self.id, fix, None)
        ]
        return bulk_fixes.apply_fix(self.database, self.id, fix, targets, uid, AUTHOR)

    def split_sentence(self, sentence_id, offset, uid="split", edits=()):
        """Split the sentence `sentence_id` before `offset`. Return the first half's id."""
        return sentence_boundaries.split_sentence(
            self.database, sentence_id, offset, AUTHOR, edits, uid=uid
        )

    def join_sentences(self, sentence_id, uid="join"):
        """Join the unspaced sentence `sentence_id` with the next one. Return the new id."""
        return sentence_boundaries.join_sentences(
            self.database, sentence_id, AUTHOR, spaced=False, uid=uid
        )

    def undo_step(self, uid):
        """Undo the step `uid`, and return the ids of the sentences that it changed."""
        return undo.undo_step(self.database, self.id, uid)
