"""The posterior probabilities of words and of whole paths, and the model's transition scores."""

from collections.abc import Sequence

import numpy as np

from seqcore.charts.alignment import AnalysisRow, draw_aligned_rows, find_first_difference
from seqcore.charts.figure import Figure
from seqcore.charts.geometry import MARGIN, Box
from seqcore.charts.grid import CONTENT_TOP, draw_column_heading, draw_grid, draw_heat_cell
from seqcore.charts.marginal_map import create_summary_panel, select_relevant_labels
from seqcore.charts.number_format import format_probability, format_score
from seqcore.charts.panels import Step
from seqcore.charts.path_words import extract_words, format_path, list_best_paths
from seqcore.charts.sentence_input import Pins, decode_sentence
from seqcore.charts.style import (
    HEADING_FONT,
    NORMAL_FONT,
    SMALL_FONT,
    THICK_LINE,
    Style,
    compute_opacity,
    select_sign_color,
    select_text_color,
)
from seqcore.i18n import _
from seqcore.models.model import Model

_MIN_WORD_PROBABILITY = 0.001
_CHARACTER_PITCH = 50
_WORD_GAP = 4
_WORD_HEIGHT = 48
_WORD_ROW_PITCH = 54
_WORD_TEXT_Y = 15  # from the top of a word's box
_WORD_PROBABILITY_Y = 37
_BEST_WORD_STYLE = Style("positive", "red", THICK_LINE)
_OTHER_WORD_STYLE = Style("positive", "border")

_BOUNDARY_STATE = -1  # the index of the start row and of the end column
_MIN_TRANSITION_CELL_WIDTH = 58
_TRANSITION_COLUMN_GAP = 3


def words(model: Model | str, sentence: str, pins: Pins = None) -> Figure:
    """Return each substring of `sentence` that may be a word, with its probability under `model`.

    `model` must be a segmenter. `pins` constrains positions to labels.
    """
    decoding = decode_sentence(model, sentence, pins)
    symbols = decoding.symbols
    word_probabilities = decoding.word_probabilities(len(symbols))  # [start, length − 1]
    best_spans = {word.span for word in extract_words(decoding)}
    probable_cells = np.argwhere(word_probabilities >= _MIN_WORD_PROBABILITY).tolist()
    spans = best_spans | {(start, start + index + 1) for start, index in probable_cells}
    probabilities = {
        (start, stop): float(word_probabilities[start, stop - start - 1])
        for start, stop in sorted(spans)
    }

    figure = Figure("words")
    for t, symbol in enumerate(symbols):
        left = MARGIN + t * _CHARACTER_PITCH
        draw_column_heading(figure, symbol, left, _CHARACTER_PITCH - _WORD_GAP)
    figure.table = [("first", "last", "word", "probability")]
    is_occupied = np.zeros((len(spans), len(symbols)), np.bool_)  # [row, position]
    # The words of the best path come first, so that they fill the top row.
    ordered_spans = sorted(
        probabilities, key=lambda span: (span not in best_spans, -probabilities[span])
    )
    for start, stop in ordered_spans:
        first_free_row = int(is_occupied[:, start:stop].any(axis=1).argmin())
        is_occupied[first_free_row, start:stop] = True
        box = Box(
            MARGIN + start * _CHARACTER_PITCH,
            CONTENT_TOP + first_free_row * _WORD_ROW_PITCH,
            (stop - start) * _CHARACTER_PITCH - _WORD_GAP,
            _WORD_HEIGHT,
        )
        text = "".join(symbols[start:stop])
        probability = probabilities[start, stop]
        style = _BEST_WORD_STYLE if (start, stop) in best_spans else _OTHER_WORD_STYLE
        _draw_word(figure, box, style, text, probability)
        figure.table.append((start + 1, stop, text, probability))
    figure.panels["all"] = create_summary_panel(decoding)
    figure.steps = [Step("", ["all"])]
    return figure


def _draw_word(figure: Figure, box: Box, style: Style, text: str, probability: float) -> None:
    tooltip = f"P({text}) = {format_probability(probability)}"
    figure.add_box(box, style._replace(opacity=round(probability, 2)), tooltip=tooltip)
    color = select_text_color(probability)
    anchor = box.get_point_below_top(_WORD_TEXT_Y)
    figure.add_text(anchor, text, HEADING_FONT, color, max_width=box.width)
    anchor = box.get_point_below_top(_WORD_PROBABILITY_Y)
    figure.add_text(anchor, f"{probability:.3f}", SMALL_FONT, color)


def best_paths(
    model: Model | str, sentence: str | Sequence[str], pins: Pins = None, *, count: int = 5
) -> Figure:
    """Return the `count` most probable analyses of `sentence` under `model`.

    Words that differ from the best analysis are highlighted. `pins` constrains positions to labels.
    """
    decoding = decode_sentence(model, sentence, pins)
    figure = Figure("best-paths")
    figure.table = [("rank", "probability", "path")]
    rows: list[AnalysisRow] = []
    for rank, (path, probability) in enumerate(list_best_paths(decoding, count), 1):
        title = f"{rank}.  P = {format_probability(probability)}"
        path_words = extract_words(decoding, path)
        best_words = rows[0].words if rows else path_words
        rows.append(AnalysisRow.from_comparison(title, path_words, best_words))
        figure.table.append((rank, probability, format_path(decoding, path)))
    draw_aligned_rows(figure, rows)
    figure.steps = [Step("", scroll_x=find_first_difference(figure))]
    return figure


def transitions(model: Model | str, sentence: str | Sequence[str], position: int = 1) -> Figure:
    """Return a heat map of the transition scores of `model`, from row label to column label.

    It draws the labels that are probable in `sentence`. If the scores depend on the text, they are
    those of the transitions into `position`.
    """
    decoding = decode_sentence(model, sentence)
    lattice = decoding.lattice
    position = min(position, len(lattice.transitions) - 1)
    scores = np.block(
        [[lattice.transitions[position], lattice.end[:, None]], [lattice.start, -np.inf]]
    )
    row_labels = [*decoding.labels, _("start")]
    column_labels = [*decoding.labels, _("end")]
    visible_labels = select_relevant_labels(decoding)
    visible_rows = [_BOUNDARY_STATE, *visible_labels]
    visible_columns = [*visible_labels, _BOUNDARY_STATE]

    figure = Figure("transitions")
    grid = draw_grid(
        figure,
        [row_labels[i] for i in visible_rows],
        [column_labels[j] for j in visible_columns],
        min_cell_width=_MIN_TRANSITION_CELL_WIDTH,
        column_gap=_TRANSITION_COLUMN_GAP,
        heading_font_size=NORMAL_FONT,
    )
    max_magnitude = np.abs(scores[np.isfinite(scores)]).max()
    for i, boxes in zip(visible_rows, grid, strict=True):
        for j, box in zip(visible_columns, boxes, strict=True):
            score = scores[i, j]
            text = format_score(score)
            opacity = compute_opacity(score, max_magnitude) if score > -np.inf else 0
            tooltip = f"{row_labels[i]} → {column_labels[j]}: {text}"
            draw_heat_cell(figure, box, text, select_sign_color(score), opacity, tooltip=tooltip)
    if position:
        figure.notes.append(
            _(
                "This model’s transition scores depend on the text. The figure shows the"
                " transitions into “{symbol}”.",
                symbol=decoding.symbols[position],
            )
        )
    figure.table = [("from", *column_labels)]
    figure.table += [(label, *row) for label, row in zip(row_labels, scores.tolist(), strict=True)]
    return figure
