"""One perceptron update, by the textbook's rule and by seqlab's, and its side effects."""

import math
from collections.abc import Sequence

from seqcore.charts.alignment import AnalysisRow, draw_aligned_rows, find_first_difference
from seqcore.charts.figure import Figure
from seqcore.charts.number_format import format_score, format_signed
from seqcore.charts.panels import Panel, Step, Table
from seqcore.charts.path_words import extract_words
from seqcore.charts.sentence_input import decode_sentence, get_model_input
from seqcore.explain.decoding import Decoding
from seqcore.explain.gold_labels import parse_gold_labels
from seqcore.explain.samples import load_sample_sentences
from seqcore.explain.update import UpdateComparison, WeightChange
from seqcore.i18n import _, ngettext
from seqcore.models.model import Model
from seqcore.models.tagger import Tagger
from seqcore.text.sentence import Sentence

_MIN_PANEL_WIDTH = 500
_REDECODING_STEP = 3  # the index of the step that reveals the updated models' predictions
_COUNT_BAR_LENGTH = 0.5  # the bar of a feature count shows only its sign
_MAX_DRAWN_SENTENCES = 8
_SENTENCE_GAP = 18


def _get_updated_models(comparison: UpdateComparison) -> dict[str, Model]:
    """Return the model that each update rule produces, by the title of its row."""
    return {
        _("After the textbook’s update"): comparison.textbook_model,
        _("After seqlab’s update"): comparison.seqlab_model,
    }


def update(model: Model | str, sentence: str | Sequence[str], answer: str | Sentence) -> Figure:
    """Return the update of the perceptron `model` on `sentence`, whose gold analysis is `answer`.

    The four steps are the error, its features, their weights and the new prediction. `answer` is
    a `Sentence`, words separated by spaces, or a tag for each word. `model` is not modified.
    """
    decoding = decode_sentence(model, sentence)
    gold_path = parse_gold_labels(decoding, answer)
    comparison = UpdateComparison(decoding, gold_path)
    gold_words = extract_words(decoding, gold_path.tolist())
    predicted_words = extract_words(decoding)
    rows = [
        AnalysisRow.from_comparison(_("The right answer"), gold_words, gold_words),
        AnalysisRow.from_comparison(_("The prediction"), predicted_words, gold_words),
    ]
    for title, updated_model in _get_updated_models(comparison).items():
        words = extract_words(Decoding(updated_model, get_model_input(decoding, sentence)))
        result = _("right") if words == gold_words else _("still wrong")
        rows.append(
            AnalysisRow.from_comparison(f"{title}: {result}", words, gold_words, _REDECODING_STEP)
        )
    figure = Figure("update", min_panel_width=_MIN_PANEL_WIDTH)
    draw_aligned_rows(figure, rows)

    changes = sorted(
        comparison.changes, key=lambda change: (not change.textbook_step, -abs(change.seqlab_step))
    )
    figure.table = [("feature", "label", "phi_difference", "before", "textbook", "seqlab")]
    figure.table += [
        (change.feature, change.label, change.textbook_step, *_list_weights(change))
        for change in changes
    ]
    figure.panels = _create_panels(changes)
    scroll_x = find_first_difference(figure)
    figure.steps = [
        Step(_("Decode, and compare the prediction with the right answer"), ["mistake"], scroll_x),
        Step(
            _("Count the features of the right answer and the prediction"), ["features"], scroll_x
        ),
        Step(_("Update the weights of the features that differ"), ["weights"], scroll_x),
        Step(_("Decode again with the updated weights"), ["weights"], scroll_x),
    ]
    if predicted_words == gold_words:
        figure.notes = [_("The prediction is right. Give another answer to see an update.")]
    return figure


def _list_weights(change: WeightChange) -> list[float]:
    """Return the weight before the update, after the textbook's update, and after seqlab's."""
    return [change.weight, change.weight + change.textbook_step, change.weight + change.seqlab_step]


def _create_panels(changes: Sequence[WeightChange]) -> dict[str, Panel]:
    count_changes = [change for change in changes if change.textbook_step]
    feature_table: Table = {
        "header": [_("feature"), "ΔΦ"],
        "rows": [
            (change.name, format_signed(change.textbook_step).removesuffix(".00"))
            for change in count_changes
        ],
        "bars": [
            math.copysign(_COUNT_BAR_LENGTH, change.textbook_step) for change in count_changes
        ],
    }
    max_step = max((abs(change.seqlab_step) for change in changes), default=0) or 1
    weight_table: Table = {
        "header": [_("feature"), _("before"), _("textbook"), "seqlab"],
        "rows": [(change.name, *map(format_score, _list_weights(change))) for change in changes],
        "bars": [round(change.seqlab_step / max_step, 2) for change in changes],
    }
    note = _(
        "Features that the prediction shares with the right answer cancel out. The update changes"
        " only the features of the highlighted words."
    )
    return {
        "mistake": {"title": _("The errors in the prediction"), "notes": [note]},
        "features": {"title": "Φ(gold) − Φ(predicted)", "tables": [feature_table]},
        "weights": {"title": _("Weights before and after each update"), "tables": [weight_table]},
    }


def side_effects(
    model: Model | str, sentence: str | Sequence[str], answer: str, others: Sequence[str] = ()
) -> Figure:
    """Return those of the sentences `others` whose prediction changes with one update.

    `model`, `sentence` and `answer` define the update, as for `update`. `others` defaults to the
    built-in sample sentences.
    """
    decoding = decode_sentence(model, sentence)
    base_model = decoding.model
    comparison = UpdateComparison(decoding, parse_gold_labels(decoding, answer))
    updated_models = _get_updated_models(comparison)
    all_texts = others or load_sample_sentences(spaced=base_model.metadata.spaced)
    texts = [text for text in all_texts if text != sentence]

    models = [base_model, *updated_models.values()]
    inputs: Sequence[str | Sequence[str]]
    if isinstance(base_model, Tagger):
        # Segmenting once gives every tagger the same words.
        inputs = base_model.segmenter.segment(texts)
        predictions = [tagger.tag(inputs) for tagger in models]
    else:
        inputs = texts
        predictions = [segmenter.segment(texts) for segmenter in models]

    figure = Figure("side-effects")
    figure.table = [("sentence", "before", "textbook", "seqlab")]
    changed_inputs = []
    textbook_count = 0
    seqlab_count = 0
    for i, (before, textbook, seqlab) in enumerate(zip(*predictions, strict=True)):
        if textbook != before or seqlab != before:
            changed_inputs.append(inputs[i])
            figure.table.append((texts[i], *map(" ".join, (before, textbook, seqlab))))
            textbook_count += textbook != before
            seqlab_count += seqlab != before
    top = 0.0
    for model_input in changed_inputs[:_MAX_DRAWN_SENTENCES]:
        rows = _create_side_effect_rows(base_model, updated_models, model_input)
        top = draw_aligned_rows(figure, rows, top) + _SENTENCE_GAP
    figure.notes.append(
        ngettext(
            "Of {count} other sentence, the textbook’s update changes {textbook}, and seqlab’s"
            " update changes {seqlab}.",
            "Of {count} other sentences, the textbook’s update changes {textbook}, and seqlab’s"
            " update changes {seqlab}.",
            len(texts),
            textbook=textbook_count,
            seqlab=seqlab_count,
        )
    )
    return figure


def _create_side_effect_rows(
    base_model: Model, updated_models: dict[str, Model], model_input: str | Sequence[str]
) -> list[AnalysisRow]:
    """Return the prediction of `base_model`, then each different prediction of `updated_models`."""
    base_words = extract_words(Decoding(base_model, model_input))
    rows = [AnalysisRow.from_comparison(_("Before the update"), base_words, base_words)]
    for title, updated_model in updated_models.items():
        words = extract_words(Decoding(updated_model, model_input))
        if words != base_words:
            rows.append(AnalysisRow.from_comparison(title, words, base_words))
    return rows
