"""How many edits the annotator needed over time, with and without online learning."""

import math
from collections.abc import Sequence

import numpy as np

from seqcore.charts.figure import Figure
from seqcore.charts.line_figure import Series, plot_lines
from seqcore.i18n import _, ngettext

_MAX_POINT_COUNT = 12
_TARGET_SENTENCES_PER_POINT = 5


def plot_edits_over_time(counts: Sequence[tuple[int, int, int]]) -> Figure:
    """Return a line chart of the edits per 100 words, for consecutive groups of sentences.

    `counts` has a row for each saved sentence: its word count, the edits that the annotator made,
    and the edits that a model without online learning would have needed.
    """
    point_count = min(_MAX_POINT_COUNT, math.ceil(len(counts) / _TARGET_SENTENCES_PER_POINT))
    groups = np.array_split(np.array(counts), point_count)
    group_totals = np.array([group.sum(axis=0) for group in groups])
    word_counts, edit_counts, frozen_edit_counts = group_totals.T
    edit_rates = (100 * edit_counts / word_counts).round(1).tolist()
    frozen_edit_rates = (100 * frozen_edit_counts / word_counts).round(1).tolist()
    all_series = [
        Series(_("learning"), _("with learning"), edit_rates),
        Series(_("frozen"), _("without learning"), frozen_edit_rates),
    ]
    group_size = len(groups[0])
    return plot_lines(
        "edits",
        all_series,
        title=_("Edits for each 100 words"),
        x_title=ngettext(
            "Saved sentences in order, in groups of about {count} sentence",
            "Saved sentences in order, in groups of about {count} sentences",
            group_size,
        ),
        x_column_name=ngettext(
            "in the order of saving, about {count} sentence a point",
            "in the order of saving, about {count} sentences a point",
            group_size,
        ),
    )
