"""Export a project's sentences in any format, whole or as a train, dev and test split."""

import bisect
import io
import json
import random
import re
import zipfile
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, batched

from db.database import Database
from db.imported_documents import ExportRow
from db.schema import Project, StatusFilter
from seqcore import InputError, Sentence, formats
from seqcore.annotation.completion import complete_annotations
from seqcore.formats import conllu_variants
from seqcore.formats.conllu import complete_stored_lines
from seqcore.formats.conllu_comments import PLACEHOLDER_TREE
from seqcore.formats.files import decode_bytes
from seqcore.formats.writing import stream_part
from seqcore.i18n import _
from seqcore.models.model import Model
from seqcore.text.alignment import AnnotatedText
from seqcore.text.annotations import NO_TAG, is_complete, to_annotation, to_sentence
from seqcore.training.evaluation import predict_sentences
from seqlab.services.export_rows import select_rows

SPLIT_NAMES = ("train", "dev", "test")
_PREDICTION_BATCH_SIZE = 2000  # sentences


@dataclass
class ExportResult:
    """The exported files, and counts of the sentences that a user should be told about."""

    files: dict[str, bytes] = field(default_factory=dict)  # by split name, or "" without a split
    sentence_count: int = 0
    omitted_count: int = 0  # sentences without words, which the format cannot hold
    respaced_count: int = 0  # sentences whose white space the format does not keep
    disputed_count: int = 0  # sentences that are omitted until they are adjudicated

    def to_zip(self, stem: str, extension: str) -> bytes:
        """Return a zip archive that has each file under the name `stem`-SPLIT.`extension`."""
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
            for split_name, content in self.files.items():
                archive.writestr(f"{stem}-{split_name}.{extension}", content)
        return output.getvalue()


def parse_split(text: str) -> list[int]:
    """Return the train, dev and test percentages in `text`, or raise `InputError`.

    >>> parse_split("80/10/10")
    [80, 10, 10]
    """
    fields = re.sub(r"[/,:]", " ", text).split()
    if len(fields) == len(SPLIT_NAMES) and all(map(str.isdecimal, fields)):
        percentages = list(map(int, fields))
        if sum(percentages) == 100:
            return percentages
    message = _("expected a split of three percentages that add up to 100 (80/10/10), got {text!r}")
    raise InputError(message.format(text=text))


def export_corpus(
    database: Database,
    project: Project,
    format: str,
    statuses: Collection[StatusFilter] = (),
    *,
    split: Sequence[int] | None = None,
    seed: int = 0,
    model: Model | None = None,
    lossy: bool = False,
    annotator: str | None = None,
) -> ExportResult:
    """Return the sentences of `project` with `statuses`, or all of them, as files in `format`.

    `split` has the train, dev and test percentages, and `seed` shuffles the sentences for them.
    `model` predicts missing words and tags. If `format` would change a word or a tag,
    `LossyWriteError` is raised, unless `lossy`. `select_rows` describes `annotator`.
    """
    file_format = formats.get_format(format)
    all_rows, disputed_count = select_rows(database, project.id, statuses, annotator)
    if disputed_count and not all_rows:
        raise InputError(
            _("there is nothing to export until the disputed sentences are adjudicated")
        )
    if not all_rows:
        raise InputError(_("there are no sentences to export"))
    with database.report_damage():  # the rows have undecoded JSON
        if model:
            all_rows = list(_add_predictions(all_rows, model))
        else:
            all_rows = list(map(_drop_partial_annotation, all_rows))
    rows = [row for row in all_rows if row.annotation_json or file_format.allows_unsegmented]
    if not rows:
        message = _(
            "no sentence has words yet, so there is nothing to export; the model can predict them"
        )
        raise InputError(message, parameter="predict")

    result = ExportResult(sentence_count=len(rows), omitted_count=len(all_rows) - len(rows))
    result.disputed_count = disputed_count
    rows_by_split = _split_rows(rows, split, seed) if split else {"": rows}
    column = project.conllu_column
    completes_lines = file_format.keeps_source_lines and _needs_complete_lines(rows, format, column)
    for split_name, split_rows in rows_by_split.items():
        sentences = _iter_sentences(split_rows, format)
        if completes_lines:
            sentences = (complete_stored_lines(sentence, column) for sentence in sentences)
        content = b"".join(formats.stream(sentences, format, column=column, lossy=lossy))
        if file_format.has_words and not file_format.is_lossless and not lossy:
            result.respaced_count += _count_respaced(split_rows, content, format, column)
        result.files[split_name] = content
    return result


def _drop_partial_annotation(row: ExportRow) -> ExportRow:
    has_all_words = is_complete(row.text, json.loads(row.annotation_json or "[]"))
    return row if has_all_words else row._replace(annotation_json=None)


def _add_predictions(rows: Sequence[ExportRow], model: Model) -> Iterator[ExportRow]:
    """Yield each of `rows`, with the words and tags that it lacks predicted by `model`."""
    for batch in batched(rows, _PREDICTION_BATCH_SIZE, strict=False):
        stored = {
            index: AnnotatedText(row.text, json.loads(row.annotation_json))
            for index, row in enumerate(batch)
            if row.annotation_json
        }
        annotations = complete_annotations(model, stored)
        raw_indices = [i for i in range(len(batch)) if i not in stored or annotations.get(i) == []]
        predictions = predict_sentences(model, [Sentence(batch[i].text, []) for i in raw_indices])
        annotations.update(zip(raw_indices, map(to_annotation, predictions), strict=True))
        for index, row in enumerate(batch):
            if index in annotations:
                yield row._replace(annotation_json=json.dumps(annotations[index]))
            else:
                yield row


def _iter_sentences(rows: Sequence[ExportRow], format: str) -> Iterator[Sentence]:
    keeps_source_lines = formats.get_format(format).keeps_source_lines
    for row in rows:
        annotation = json.loads(row.annotation_json or "[]")
        sentence = to_sentence(row.text, annotation, row.position)
        if keeps_source_lines:
            tags = [word[2] for word in annotation]
            # A tag of None would keep the imported tag, which a user has removed.
            if NO_TAG in tags:
                pairs = zip(sentence.tokens, tags, strict=True)
                sentence.tokens = [token._replace(tag=tag) for token, tag in pairs]
        sentence.conllu = row.conllu.split("\n") if row.conllu else ()
        if row.metadata_json:
            sentence.metadata = json.loads(row.metadata_json)
        yield sentence


def _needs_complete_lines(rows: Sequence[ExportRow], format: str, column: str) -> bool:
    """Return whether `rows` have CoNLL-U that UD's tools reject, and are no longer as imported."""
    if all(conllu_variants.is_complete(row.conllu.split("\n")) for row in rows if row.conllu):
        return False
    stored_text = "".join(f"{row.conllu}\n\n" for row in rows)
    content = b"".join(stream_part(_iter_sentences(rows, format), format, column))
    # A split or a join has replaced the stored lines, and has left a placeholder in their tree.
    return content.decode() != stored_text or PLACEHOLDER_TREE in stored_text


def _split_rows(
    rows: Sequence[ExportRow], percentages: Sequence[int], seed: int
) -> dict[str, list[ExportRow]]:
    """Return the rows of each nonempty split, in document order.

    Rows with equal texts go to the same split, so that no test sentence leaks into training.
    """
    texts = sorted({row.text for row in rows})
    random.Random(seed).shuffle(texts)  # noqa: S311  # reproducible, and not a secret
    split_ends = [round(len(texts) * total / 100) for total in accumulate(percentages)]
    split_by_text = {
        text: SPLIT_NAMES[bisect.bisect_right(split_ends, i)] for i, text in enumerate(texts)
    }
    rows_by_split: dict[str, list[ExportRow]] = {split_name: [] for split_name in SPLIT_NAMES}
    for row in rows:
        rows_by_split[split_by_text[row.text]].append(row)
    return {name: split_rows for name, split_rows in rows_by_split.items() if split_rows}


def _count_respaced(rows: Sequence[ExportRow], content: bytes, format: str, column: str) -> int:
    """Return how many texts of `rows` have other white space in the exported `content`."""
    text = decode_bytes(content, format, "utf-8")
    options = formats.ReadOptions(tag_column=column)
    parsed_sentences = formats.iter_text(text, format, format=format, options=options)
    pairs = zip(rows, parsed_sentences, strict=False)
    return sum(row.text != parsed.text for row, parsed in pairs)
