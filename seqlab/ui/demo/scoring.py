"""The lower half of the Compare page: scores, speed and a confusion matrix on a gold file."""

import math
import timeit
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import streamlit as st

from seqcore import Sentence, charts, evaluate, load
from seqcore.formats.files import decode_bytes
from seqcore.formats.tables import to_csv
from seqcore.i18n import _
from seqcore.models.loading import list_models_and_baselines
from seqcore.models.standards import STANDARDS
from seqcore.models.task import Task
from seqcore.paths import get_corpora_directory
from seqcore.training.chinese_standard import needs_conversion
from seqcore.training.datasets import get_corpus_path
from seqcore.training.evaluation import check_tag_set
from seqcore.training.gold import parse_gold
from seqcore.training.sampling import sample_evenly
from seqlab.paths import STATIC_DIRECTORY
from seqlab.ui.downloads import show_download
from seqlab.ui.figure import show_figure
from seqlab.ui.score_table import show_score_table

# The header for the model's name, followed by the fields of `_Measurement`.
_CSV_COLUMNS = ("model", "score", "low", "high", "unseen_words", "thousand_words_a_second")
_MAX_TIMED_SENTENCE_COUNT = 500  # timing all sentences would double the time of scoring
_TIMED_PASS_COUNT = 3  # other sessions can slow one pass, so the fastest counts


class _GoldFile(NamedTuple):
    name: str
    content: bytes


class _Measurement(NamedTuple):
    score: float  # word F1 or tag accuracy, in percent
    interval_low: float
    interval_high: float
    oov_score: float  # NaN if the file has no out-of-vocabulary words
    thousand_words_per_second: float


def show_gold_scores(model_names: Sequence[str]) -> None:
    """Ask for a gold file, and show how each model in `model_names` scores on it."""
    file = _select_gold_file()
    if not file:
        return
    text = file.content.decode(errors="replace")
    joins_by_model = {name: needs_conversion(name, text) for name in model_names}
    label = _("Convert GSDSimp to the standard of the zh models")
    if any(joins_by_model.values()) and not st.toggle(label, value=True, key="join-affixes"):
        joins_by_model = dict.fromkeys(model_names, False)
    with st.spinner(_("Scoring…")):
        measurements = {
            name: _measure_model(name, file, joins_by_model[name]) for name in model_names
        }
    _show_measurements(measurements)

    rows: list[Sequence[str | float]] = [_CSV_COLUMNS]
    rows += [(name, *measurement) for name, measurement in measurements.items()]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        model_name = st.selectbox(
            _("Model for the confusion matrix"), model_names, width=240, key="confusion-model"
        )
        show_download(_("Scores as CSV"), lambda: to_csv(rows), "scores.csv")
    st.caption(
        _(
            "Each row of the confusion matrix is a gold label, and each column is a predicted"
            " label. Select a cell to read the sentences that it counts."
        )
    )
    gold = _parse_gold_file(
        file, list_models_and_baselines()[model_name].task, joins_by_model[model_name]
    )
    show_figure(charts.confusion(model_name, gold), "confusion", f"{model_name} {file.name}")


def _select_gold_file() -> _GoldFile | None:
    """Return the uploaded file or the selected downloaded corpus, or None if there is neither."""
    upload = st.file_uploader(
        _("CoNLL-U, word/TAG, spaced words, JSON Lines or Penn Treebank brackets"), key="gold-file"
    )
    if upload:
        return _GoldFile(upload.name, upload.getvalue())
    directory = get_corpora_directory()
    corpora = dict.fromkeys(standard.corpus for standard in STANDARDS.values())
    paths = [
        get_corpus_path(directory, corpus, split) for corpus in corpora for split in ("dev", "test")
    ]
    paths_by_name = {path.name: path for path in paths if path.exists()}
    if not paths_by_name:
        st.caption(_("Corpora fetched with `seqlab corpora get` are offered here too."))
        return None
    name = st.selectbox(
        _("Or a corpus that you have downloaded"),
        paths_by_name,
        index=None,
        width=360,
        key="gold-corpus",
    )
    return _GoldFile(name, paths_by_name[name].read_bytes()) if name else None


@st.cache_resource(max_entries=4, show_spinner=False, hash_funcs={Task: lambda task: task.name})
def _parse_gold_file(file: _GoldFile, task: Task, join_affixes: bool) -> list[Sentence]:
    text = decode_bytes(file.content, file.name)
    return parse_gold(text, file.name, task.name, join_affixes=join_affixes).sentences


@st.cache_resource(max_entries=64, show_spinner=False)
def _measure_model(model_name: str, file: _GoldFile, join_affixes: bool) -> _Measurement:
    model = load(model_name)
    task = list_models_and_baselines()[model_name].task
    gold = _parse_gold_file(file, task, join_affixes)
    report = evaluate(model, gold)
    check_tag_set(report, model, file.name)

    timed_sentences = sample_evenly(gold, _MAX_TIMED_SENTENCE_COUNT)
    texts = [sentence.text for sentence in timed_sentences]
    word_lists = [sentence.words for sentence in timed_sentences]

    def predict_sample() -> object:
        return model.segment(texts) if task.finds_words else model.tag(word_lists)

    elapsed_seconds = min(timeit.repeat(predict_sample, number=1, repeat=_TIMED_PASS_COUNT))
    word_count = sum(map(len, word_lists))

    interval_low, interval_high = report.intervals[task.metric]
    return _Measurement(
        score=report.scores[task.metric],
        interval_low=interval_low,
        interval_high=interval_high,
        oov_score=report.scores.get(task.oov_metric, math.nan),
        thousand_words_per_second=word_count / elapsed_seconds / 1000,
    )


def _show_measurements(measurements: Mapping[str, _Measurement]) -> None:
    """Draw a table with a row for each model name in `measurements`."""
    header = [
        _("Model"),
        _("Word F1 or tag accuracy"),
        _("95% interval"),
        _("Score on unseen words"),
        _("Thousand words a second"),
    ]
    rows = []
    for model_name, measurement in measurements.items():
        cells = [
            f"{measurement.score:.2f}",
            f"{measurement.interval_low:.1f}–{measurement.interval_high:.1f}",
            f"{measurement.oov_score:.1f}",
            f"{measurement.thousand_words_per_second:,.0f}",
        ]
        rows.append([model_name, *(cell.replace("nan", "–") for cell in cells)])
    st.html(STATIC_DIRECTORY / "score_table.css")
    show_score_table(_("Scores on a gold file"), header, rows)
