"""The students' votes on each word boundary and tag of a sentence, beside the model's."""

import itertools
from collections import Counter
from collections.abc import Mapping, Sequence

from seqcore.annotation.agreement import (
    AnnotationsByRater,
    compute_majority,
    get_tags_by_span,
    iter_boundary_items,
)
from seqcore.annotation.constrained_decoding import find_grapheme_spans, suggest_annotation
from seqcore.charts.figure import Figure
from seqcore.charts.geometry import MARGIN, Box, estimate_text_width
from seqcore.charts.panels import Step
from seqcore.charts.style import (
    EMPTY_STYLE,
    LEGEND_FONT,
    NORMAL_LINE,
    PLAIN_STYLE,
    SMALL_FONT,
    Style,
)
from seqcore.i18n import _, ngettext
from seqcore.models.model import Model
from seqcore.models.pipeline import as_pipeline
from seqcore.text import bies
from seqcore.text.annotations import TokenSpan
from seqcore.text.sentence import Span

_MAX_TAGS_PER_WORD = 3  # from the class; the model's best tag is added
_MIN_BOUNDARY_PROBABILITY = 0.05
_FIRST_CJK_CHARACTER = "\u2e80"
_MIN_DISPUTED_FRACTION = 0.2  # a fraction between these two is printed in bold
_MAX_DISPUTED_FRACTION = 0.8

_CONTENT_LEFT = 96
_CLASS_LEGEND_Y = 72
_MODEL_LEGEND_Y = 94
_TAG_TITLE_Y = 200
_TAG_LEGEND_Y = 222

_CLASS_PERCENT_Y = 34
_MODEL_PERCENT_Y = 50
_BAR_BOTTOM = 126
_MAX_BAR_HEIGHT = 64
_BAR_WIDTH = 12
_BAR_OFFSET = 1  # from the boundary to each of its two bars
_CLASS_BAR_STYLE = Style("blue", radius=2)
_MODEL_BAR_STYLE = Style("light_red", "red", NORMAL_LINE, radius=2)

# A segment is the text between two consecutive boundaries that are drawn.
_SEGMENT_TOP = 132
_SEGMENT_HEIGHT = 40
_SEGMENT_FONT = 22
_SEGMENT_PADDING = 14
_SEGMENT_INSET = 2
_MIN_SEGMENT_WIDTH = 52
_MIN_WORD_WIDTH = 104  # fits the tag boxes under a word

_TAGS_TOP = 182
_TAG_HEIGHT = 42
_TAG_ROW_PITCH = 46
_TAG_INSET = 3
_TAG_NAME_Y = 12  # from the top of a tag's box
_TAG_PERCENT_Y = 30


def plot_votes(model: Model, text: str, annotations: AnnotationsByRater) -> Figure:
    """Return the fraction of `annotations` that has each boundary and each tag of `text`.

    Beside each fraction is the probability under `model`, which must both segment and tag. Tags
    are shown for the words of the majority's segmentation.
    """
    figure = Figure("votes")
    figure.table = [("decision", "at", "class", "model")]
    graphemes = find_grapheme_spans(text)
    probabilities = _compute_boundary_probabilities(model, text)
    gaps = zip(graphemes[1:], iter_boundary_items(text, annotations), strict=True)
    fractions = {
        offset: sum(map(bool, votes.values())) / len(votes) for (offset, _end), votes in gaps
    }
    # Outside CJK text, a gap is drawn only if a student or the model may put a boundary there.
    boundaries = [
        offset
        for offset, fraction in fractions.items()
        if fraction
        or probabilities[offset] > _MIN_BOUNDARY_PROBABILITY
        or text[offset] >= _FIRST_CJK_CHARACTER
    ]
    text_start = graphemes[0][0]
    text_end = graphemes[-1][1]
    word_spans = [(word.start, word.end) for word in compute_majority(text, annotations)]
    word_ends = dict(word_spans)

    x_by_offset = {}
    x = float(_CONTENT_LEFT)
    for start, end in itertools.pairwise([text_start, *boundaries, text_end]):
        x_by_offset[start] = x
        is_whole_word = start in word_ends and word_ends[start] <= end
        width = _draw_segment(figure, x, text[start:end].strip(), is_whole_word)
        if start != text_start:
            _draw_boundary_bars(figure, x, fractions[start], probabilities[start])
            figure.table.append(("cut", start, fractions[start], probabilities[start]))
        x += width
    _draw_legends(figure)
    word_edges = [*(x_by_offset[start] for start, _end in word_spans), x]
    _draw_tag_columns(figure, model, text, annotations, word_spans, word_edges)

    most_disputed_offset = min(
        boundaries, key=lambda offset: abs(fractions[offset] - 0.5), default=text_start
    )
    caption = ngettext(
        "{count} student has answered", "{count} students have answered", len(annotations)
    )
    figure.steps = [Step(caption, scroll_x=x_by_offset[most_disputed_offset])]
    return figure


def _compute_boundary_probabilities(model: Model, text: str) -> dict[int, float]:
    """Return, for each offset of `text`, the probability that a word starts there."""
    segmenter = as_pipeline(model).segmenter
    batch = segmenter.make_batch([text])
    marginals = segmenter.compute_posterior(batch, segmenter.build_lattice(batch)).marginals
    probabilities = marginals[:, bies.STARTS_WORD].sum(axis=1)
    return dict(zip(batch.text_offsets.tolist(), probabilities.tolist(), strict=True))


def _draw_segment(figure: Figure, left: float, text: str, is_whole_word: bool) -> float:
    """Draw `text` in a box at `left`, and return the width that it occupies."""
    min_width = _MIN_WORD_WIDTH if is_whole_word else _MIN_SEGMENT_WIDTH
    width = max(estimate_text_width(text, _SEGMENT_FONT) + _SEGMENT_PADDING, min_width)
    box = Box(left + _SEGMENT_INSET, _SEGMENT_TOP, width - 2 * _SEGMENT_INSET, _SEGMENT_HEIGHT)
    figure.add_box(box, PLAIN_STYLE)
    figure.add_text(box.center, text, _SEGMENT_FONT)
    return width


def _draw_legends(figure: Figure) -> None:
    figure.add_title(_("Votes for a word boundary"))
    anchor = MARGIN, _CLASS_LEGEND_Y
    figure.add_text(anchor, f"■ {_('class')}", LEGEND_FONT, "blue", align="left", bold=True)
    anchor = MARGIN, _MODEL_LEGEND_Y
    figure.add_text(anchor, f"□ {_('model')}", LEGEND_FONT, "red", align="left", bold=True)
    figure.add_text((MARGIN, _TAG_TITLE_Y), _("Tags"), align="left", bold=True)
    figure.add_text((MARGIN, _TAG_LEGEND_Y), _("class · model"), SMALL_FONT, "muted", align="left")


def _draw_boundary_bars(figure: Figure, x: float, fraction: float, probability: float) -> None:
    _draw_bar(figure, x - _BAR_OFFSET - _BAR_WIDTH, fraction, _CLASS_BAR_STYLE)
    anchor = x, _CLASS_PERCENT_Y
    figure.add_text(anchor, f"{fraction:.0%}", SMALL_FONT, "blue", bold=_is_disputed(fraction))
    _draw_bar(figure, x + _BAR_OFFSET, probability, _MODEL_BAR_STYLE)
    anchor = x, _MODEL_PERCENT_Y
    figure.add_text(anchor, f"{probability:.0%}", SMALL_FONT, "red", bold=_is_disputed(probability))


def _draw_bar(figure: Figure, left: float, fraction: float, style: Style) -> None:
    height = max(_MAX_BAR_HEIGHT * fraction, 1)
    bar = Box(left, _BAR_BOTTOM - height, _BAR_WIDTH, height)
    figure.add_box(bar, style, tooltip=f"{fraction:.0%}")


def _is_disputed(fraction: float) -> bool:
    return _MIN_DISPUTED_FRACTION < fraction < _MAX_DISPUTED_FRACTION


def _draw_tag_columns(
    figure: Figure,
    model: Model,
    text: str,
    annotations: AnnotationsByRater,
    word_spans: Sequence[Span],
    word_edges: Sequence[float],
) -> None:
    """Draw the tags of each of `word_spans`, between two consecutive x values of `word_edges`."""
    suggestion = suggest_annotation(model, text, [TokenSpan(*span) for span in word_spans])
    rankings = dict(zip(suggestion.sentence.spans, suggestion.rankings, strict=True))
    for span, (left, right) in zip(word_spans, itertools.pairwise(word_edges), strict=True):
        fractions = _compute_tag_fractions(annotations, span)
        probabilities = dict(rankings[span])
        predicted_tag = max(probabilities, key=probabilities.__getitem__)
        for row, tag in enumerate(dict.fromkeys([*fractions, predicted_tag])):
            top = _TAGS_TOP + _TAG_ROW_PITCH * row
            box = Box(left + _TAG_INSET, top, right - left - 2 * _TAG_INSET, _TAG_HEIGHT)
            fraction = fractions.get(tag, 0)
            probability = probabilities.get(tag, 0)
            _draw_tag(figure, box, tag, fraction, probability)
            figure.table.append((tag, span[0], fraction, probability))


def _compute_tag_fractions(annotations: AnnotationsByRater, span: Span) -> Mapping[str, float]:
    """Return the most frequent tags of the word at `span`, each with its fraction of the votes."""
    tags = (get_tags_by_span(annotation).get(span) for annotation in annotations.values())
    counts = Counter(tag for tag in tags if tag)
    return {tag: count / counts.total() for tag, count in counts.most_common(_MAX_TAGS_PER_WORD)}


def _draw_tag(figure: Figure, box: Box, tag: str, fraction: float, probability: float) -> None:
    figure.add_box(box, EMPTY_STYLE)
    figure.add_box(box._replace(width=box.width * fraction), Style("light_blue"))
    figure.add_text(box.get_point_below_top(_TAG_NAME_Y), tag, bold=True, max_width=box.width)
    percentages = f"{fraction:.0%} · {probability:.0%}"
    figure.add_text(box.get_point_below_top(_TAG_PERCENT_Y), percentages, SMALL_FONT)
