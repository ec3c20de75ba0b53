"""The filters of a character CNN, and the n-grams that activate them."""

from collections.abc import Sequence

import numpy as np

from seqcore.charts.figure import Figure
from seqcore.charts.grid import draw_grid, draw_heat_cell
from seqcore.charts.number_format import format_score
from seqcore.charts.panels import Panel, Step
from seqcore.charts.sentence_input import decode_sentence
from seqcore.explain.decoding import Decoding
from seqcore.explain.samples import load_sample_sentences
from seqcore.i18n import _
from seqcore.models.model import Model
from seqcore.runtime.arrays import Scores
lazy from seqcore.neural.tracing import find_filter_peaks

_TOP_FILTER_COUNT = 12
_TOP_NGRAM_COUNT = 10
_MAX_Z_SCORE = 4  # an activation this many standard deviations above the mean is opaque
_EPSILON = 1e-6  # prevents division by a standard deviation of 0
_MIN_PANEL_WIDTH = 330
_MIN_CELL_WIDTH = 58


def filters(model: Model | str, sentence: str | Sequence[str]) -> Figure:
    """Return the character filters of `model` that the words of `sentence` activate most.

    Each cell has the n-gram of a word that activates a filter most. Its color shows how far that
    activation exceeds the filter's mean on sample words.
    """
    decoding = decode_sentence(model, sentence)
    words = decoding.symbols
    sample_texts = load_sample_sentences(spaced=decoding.model.metadata.spaced)
    sample_words = {
        word for text in sample_texts for word in Decoding(decoding.model, text).symbols
    }
    # Both are indexed by [word][filter]. The sentence's words come before the sample words.
    activations, ngrams = find_filter_peaks(decoding.model, [*words, *sorted(sample_words)])
    sample_activations = activations[len(words) :]
    deviations = activations[: len(words)] - sample_activations.mean(axis=0)
    z_scores = deviations / (sample_activations.std(axis=0) + _EPSILON)
    opacities = z_scores.clip(0, _MAX_Z_SCORE) / _MAX_Z_SCORE
    top_filters = np.argsort(-opacities.max(axis=0), kind="stable")[:_TOP_FILTER_COUNT].tolist()

    figure = Figure("filters", min_panel_width=_MIN_PANEL_WIDTH)
    grid = draw_grid(figure, list(map(str, top_filters)), words, min_cell_width=_MIN_CELL_WIDTH)
    for filter_index, boxes in zip(top_filters, grid, strict=True):
        filter_ngrams = [word_ngrams[filter_index].replace(" ", "␣") for word_ngrams in ngrams]
        panel = _create_filter_panel(filter_index, filter_ngrams, activations[:, filter_index])
        for t, box in enumerate(boxes):
            key = f"{filter_index}:{t}"
            ngram = filter_ngrams[t]
            opacity = opacities[t, filter_index]
            tooltip = f"{ngram}: {activations[t, filter_index]:.2f}"
            draw_heat_cell(figure, box, ngram, "positive", opacity, key=key, tooltip=tooltip)
            figure.panels[key] = panel
    keys = [f"{filter_index}:{opacities[:, filter_index].argmax()}" for filter_index in top_filters]
    figure.steps = [Step("", keys)]
    figure.table = [("word", "filter", "n_gram", "output")]
    for t, filter_index in np.ndindex(opacities.shape):
        row = words[t], filter_index, ngrams[t][filter_index], activations[t, filter_index]
        figure.table.append(row)
    return figure


def _create_filter_panel(filter_index: int, ngrams: Sequence[str], activations: Scores) -> Panel:
    """Return the distinct `ngrams` with the highest `activations`. Both have one item per word."""
    activations_by_ngram = {
        ngrams[i]: format_score(activations[i]) for i in np.argsort(-activations).tolist()
    }
    rows = list(activations_by_ngram.items())[:_TOP_NGRAM_COUNT]
    return {
        "title": _("The n-grams that activate filter {index} most", index=filter_index),
        "tables": [{"header": [_("n-gram"), _("activation")], "rows": rows}],
    }
