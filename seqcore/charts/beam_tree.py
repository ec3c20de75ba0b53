"""Beam search as a tree of candidates."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from seqcore.charts import style
from seqcore.charts.beam_diagnosis import diagnose_prediction, diagnose_search
from seqcore.charts.figure import Figure
from seqcore.charts.geometry import MARGIN, MAX_WORD_WIDTH, Box, estimate_text_width
from seqcore.charts.grid import CONTENT_TOP, draw_column_heading
from seqcore.charts.number_format import format_exponential, format_score
from seqcore.charts.panels import Panel, Step, Table, create_term_table
from seqcore.charts.sentence_input import decode_sentence
from seqcore.charts.style import NORMAL_FONT, SMALL_FONT, TINY_FONT, Color, Style
from seqcore.decode import BeamTrace
from seqcore.explain.gold_labels import parse_gold_labels
from seqcore.explain.search import SearchAnalysis, find_ranks
from seqcore.i18n import _, ngettext
from seqcore.models.model import Model
from seqcore.models.registry import get_algorithm

_MAX_PRUNED_NODES = 4  # that are drawn in a column
_SUFFIX_LENGTH = 4  # the characters of a word-based candidate that its cell displays
_WORD_ACTIONS = ("append", "separate")  # indexed by a word-based candidate's choice

_CELL_HEIGHT = 28
_ROW_PITCH = 34
_COLUMN_GAP = 26
_PRUNED_GAP = 8  # between the kept and the pruned candidates
_CELL_PADDING = 20  # in total: both sides, and between the label and the score
_TEXT_INSET = 6
_PRUNED_STYLE = Style(stroke="border", dashed=True)


def beam(
    model: Model | str, sentence: str | Sequence[str], width: int = 2, answer: str = ""
) -> Figure:
    """Return the kept and pruned candidates of a beam of `width`, as `model` decodes `sentence`.

    `answer` is the gold analysis: words separated by spaces, or a tag for each word. If it is
    given, a note says whether a wrong prediction is a search error or a model error.
    """
    decoding = decode_sentence(model, sentence)
    search = SearchAnalysis(decoding)
    trace = decoding.beam(width)
    renderer = _TreeRenderer(search, trace)
    search_note, starred_choices = diagnose_search(search, trace)
    notes = [search_note]
    if answer.strip():
        gold_path = parse_gold_labels(decoding, answer)
        starred_choices = search.get_choices(gold_path)
        gold_score = search.score_path(gold_path)
        notes.append(
            diagnose_prediction(search, trace, starred_choices, gold_score, renderer.format_value)
        )
    starred_ranks = find_ranks(trace, starred_choices) if starred_choices else []
    figure = renderer.draw_figure(starred_ranks)
    figure.notes = notes
    return figure


@dataclass
class _Node:
    """One candidate at one position."""

    rank: int
    parent: _Node | None
    choices: list[int]  # for each position so far: a label, or whether a word starts
    score: float
    is_starred: bool  # whether it is a prefix of the best path, or of the gold path if one is given
    is_pruned: bool
    box: Box = field(init=False)  # set when its column is drawn

    @property
    def key(self) -> str:
        return f"{len(self.choices) - 1}:{self.rank}"


class _TreeRenderer:
    def __init__(self, search: SearchAnalysis, trace: BeamTrace) -> None:
        self.figure = Figure("beam")
        self.search = search
        self.trace = trace
        self.symbols = search.decoding.symbols
        self.is_word_based = bool(search.word_features)
        self.is_generative = get_algorithm(search.decoding.model.metadata.algorithm).is_generative
        self.format_value = format_exponential if self.is_generative else format_score

    def draw_figure(self, starred_ranks: list[int]) -> Figure:
        """Draw the tree. `starred_ranks` has the starred candidate's ranks until it is pruned."""
        figure = self.figure
        left = float(MARGIN)
        nodes: list[_Node] = []
        for t in range(len(self.symbols)):
            starred_rank = starred_ranks[t] if t < len(starred_ranks) else None
            nodes = self._create_nodes(t, nodes, starred_rank)
            with figure.limit_visibility(first_step=t):
                left += self._draw_column(t, nodes, left) + _COLUMN_GAP
        best_node = nodes[0]
        with figure.limit_visibility(first_step=len(self.symbols)):
            self._highlight_path(best_node)

        caption = _("Prediction: {path}", path=self._format_choices(best_node.choices))
        if starred_ranks and starred_ranks[-1] >= self.trace.width:
            # Select the cell in which the starred candidate was pruned.
            t = len(starred_ranks) - 1
            last_step = Step(caption, [f"{t}:{starred_ranks[t]}"], figure.steps[t].scroll_x)
        else:
            last_step = Step(caption, [best_node.key])
        figure.steps.append(last_step)
        self._fill_table()
        return figure

    def _list_candidates(self, t: int) -> list[tuple[int, int, float]]:
        """Return the parent's rank, the choice and the score of each candidate at position `t`."""
        step = self.trace.steps[t]
        columns = step.parents.tolist(), step.choices.tolist(), step.scores.tolist()
        return list(zip(*columns, strict=True))

    def _fill_table(self) -> None:
        choice_names = _WORD_ACTIONS if self.is_word_based else self.search.decoding.labels
        self.figure.table = [("step", "symbol", "rank", "parent", "choice", "score", "kept")]
        for t, symbol in enumerate(self.symbols):
            for rank, (parent_rank, choice, score) in enumerate(self._list_candidates(t)):
                parent = parent_rank + 1 if t else ""
                kept = "yes" if rank < self.trace.width else "no"
                row = t + 1, symbol, rank + 1, parent, choice_names[choice], score, kept
                self.figure.table.append(row)

    def _create_nodes(self, t: int, parents: list[_Node], starred_rank: int | None) -> list[_Node]:
        """Return the candidates at position `t` that are drawn."""
        nodes = []
        for rank, (parent_rank, choice, score) in enumerate(self._list_candidates(t)):
            is_starred = rank == starred_rank
            if is_starred or rank < self.trace.width + _MAX_PRUNED_NODES:
                parent = parents[parent_rank] if t else None
                choices = [*parent.choices, choice] if parent else [choice]
                is_pruned = rank >= self.trace.width
                nodes.append(_Node(rank, parent, choices, score, is_starred, is_pruned))
        return nodes

    def _draw_column(self, t: int, nodes: list[_Node], left: float) -> float:
        """Draw the `nodes` of position `t`, add their step, and return their width."""
        figure = self.figure
        symbol = self.symbols[t]
        scores = [self.format_value(node.score) for node in nodes]
        score_width = max(estimate_text_width(score, SMALL_FONT) for score in scores)
        labels = [symbol, *map(self._format_label, nodes)]
        label_width = max(estimate_text_width(label, NORMAL_FONT) for label in labels)
        width = round(min(label_width, MAX_WORD_WIDTH) + score_width + _CELL_PADDING)
        with figure.limit_visibility(first_step=0):
            draw_column_heading(figure, symbol, left, width)
        for row, node in enumerate(nodes):
            top = CONTENT_TOP + row * _ROW_PITCH
            if node.is_pruned:
                top += _PRUNED_GAP
            node.box = Box(left, top, width, _CELL_HEIGHT)
            self._draw_node(node, max_label_width=width - score_width - _CELL_PADDING / 2)

        candidate_count = len(self.trace.steps[t].scores)
        if candidate_count > len(nodes):
            anchor = nodes[-1].box.get_point_below_top(_ROW_PITCH + _PRUNED_GAP)
            figure.add_text(anchor, f"✗ +{candidate_count - len(nodes)}", TINY_FONT, "muted")
        caption = ngettext(
            "“{symbol}”: the beam keeps {kept} of {count} candidate",
            "“{symbol}”: the beam keeps {kept} of {count} candidates",
            candidate_count,
            symbol=symbol,
            kept=min(self.trace.width, candidate_count),
        )
        figure.steps.append(Step(caption, [node.key for node in nodes], left + width / 2))
        return width

    def _draw_node(self, node: _Node, max_label_width: float) -> None:
        text_color: Color = "text"
        edge_color: Color
        if not node.is_pruned:
            box_style = style.PLAIN_STYLE
            edge_color = "border"
        elif node.is_starred:
            box_style = style.ERROR_STYLE
            edge_color = "red"
        else:
            box_style = _PRUNED_STYLE
            text_color = "muted"
            edge_color = "light_border"
        figure = self.figure
        box = node.box
        label = self._format_label(node)
        score = self.format_value(node.score)
        panel = self._create_panel(node)
        figure.panels[node.key] = panel
        figure.add_box(box, box_style, key=node.key, tooltip=f"{label} {score}: {panel['title']}")
        anchor = box.x + _TEXT_INSET, box.center_y
        figure.add_text(anchor, label, color=text_color, align="left", max_width=max_label_width)
        anchor = box.right - _TEXT_INSET, box.center_y
        figure.add_text(anchor, score, SMALL_FONT, text_color, align="right")
        self._draw_parent_edge(node, edge_color, style.NORMAL_LINE)

    def _highlight_path(self, last_node: _Node) -> None:
        tooltip = _("The prediction")
        node: _Node | None = last_node
        while node:
            self.figure.add_box(node.box, style.BEST_STYLE, key=node.key, tooltip=tooltip)
            self._draw_parent_edge(node, "blue", style.BEST_PATH_LINE)
            node = node.parent

    def _draw_parent_edge(self, node: _Node, color: Color, stroke_width: float) -> None:
        if node.parent:
            starts_word = self.is_word_based and bool(node.choices[-1])
            start = node.parent.box.middle_right
            end = node.box.middle_left
            self.figure.add_line(start, end, color, stroke_width, dashed=starts_word)

    def _format_label(self, node: _Node) -> str:
        suffix_length = _SUFFIX_LENGTH if self.is_word_based else 1
        label = self._format_choices(node.choices, max(len(node.choices) - suffix_length, 0))
        if node.is_pruned:
            label = f"✗ {label}"
        if node.is_starred:
            label = f"★ {label}"
        return label

    def _format_choices(self, choices: list[int], start: int = 0) -> str:
        """Return a candidate's words or labels, from position `start`."""
        if not self.is_word_based:
            return " ".join(self.search.decoding.names(choices[start:]))
        text = "".join(
            f"·{character}" if starts_word else character
            for starts_word, character in zip(choices[start:], self.symbols[start:], strict=False)
        )
        return f"…{text}" if start else text.removeprefix("·")

    def _create_panel(self, node: _Node) -> Panel:
        if node.is_pruned:
            title = _("rank {rank}, pruned", rank=node.rank + 1)
        else:
            title = _("rank {rank}, kept", rank=node.rank + 1)
        if self.is_word_based and node.parent:
            action = _("start a new word") if node.choices[-1] else _("extend the last word")
            title = f"{action} · {title}"

        terms = self.search.list_terms(node.choices)
        table: Table
        if self.is_generative:
            operator = "×"
            rows = [(term.name, self.format_value(term.weight)) for term in terms]
            table = {"header": [_("factor at this position"), ""], "rows": rows}
        else:
            operator = "+"
            table = create_term_table(terms, _("feature at this position"))
        parent_score = node.parent.score if node.parent else 0.0
        equation = (
            f"{self.format_value(parent_score)} {operator}"
            f" {self.format_value(node.score - parent_score)} = {self.format_value(node.score)}"
        )
        formula_lines = [self._format_choices(node.choices), equation]
        return {"title": title, "formula_lines": formula_lines, "tables": [table]}
