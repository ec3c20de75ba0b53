"""The listed words of a sentence as a graph, and three ways to choose a path through it.

The nodes are the allowed boundaries, numbered from 0. A unit lies between two adjacent nodes. It
is one character, or several that a segmentation rule joins, such as the digits of a number.
"""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from seqcore.i18n import N_
from seqcore.models.dictionary import Dictionary
from seqcore.text.batch import CharBatch
from seqcore.text.gap_rules import GAP_FREE
from seqcore.text.scripts import to_simplified
from seqcore.text.sentence import Span


@dataclass
class WordGraph:
    """The graph of one sentence. An edge, like a word of a path, is a span of units."""

    dictionary: Dictionary
    units: Sequence[str]
    forced_boundaries: frozenset[int]  # the nodes that no word may cross, such as those at spaces

    def __post_init__(self) -> None:
        # Slicing one converted string is faster than joining and converting each candidate.
        self._simplified_text = to_simplified("".join(self.units))
        self._text_offsets = list(itertools.accumulate(map(len, self.units), initial=0))

    @classmethod
    def iter_graphs(cls, dictionary: Dictionary, batch: CharBatch) -> Iterator[Self]:
        """Yield the graph of each sentence of `batch`, with the words of `dictionary`."""
        characters = [batch.text[offset] for offset in batch.text_offsets.tolist()]
        is_joined = batch.find_joined_gaps().tolist()
        gap_rules = batch.gap_rules.tolist()
        for start, stop in itertools.pairwise(batch.offsets.tolist()):
            gaps = [gap for gap in range(start, stop + 1) if not is_joined[gap]]
            units = ["".join(characters[left:right]) for left, right in itertools.pairwise(gaps)]
            forced_nodes = (node for node, gap in enumerate(gaps) if gap_rules[gap] != GAP_FREE)
            yield cls(dictionary, units, frozenset(forced_nodes))

    def get_text(self, span: Span) -> str:
        """Return the text of the units in `span`."""
        start, stop = span
        return "".join(self.units[start:stop])

    def is_listed(self, span: Span) -> bool:
        """Return whether the dictionary lists the text of `span`."""
        start, stop = span
        word = self._simplified_text[self._text_offsets[start] : self._text_offsets[stop]]
        return self.dictionary.counts.get(word, 0) > 0

    def compute_cost(self, *spans: Span) -> float:
        """Return −ln of the product of the probabilities of the words at `spans`."""
        return sum(self.dictionary.compute_cost(self.get_text(span)) for span in spans)

    def list_candidates(self, node: int, max_length: int, *, backward: bool = False) -> list[Span]:
        """Return the spans of up to `max_length` units that start at `node`, the longest first.

        With `backward`, they end at `node`. No span crosses a forced boundary.
        """
        spans = []
        for length in range(1, max_length + 1):
            other_node = node - length if backward else node + length
            spans.append((other_node, node) if backward else (node, other_node))
            if other_node in self.forced_boundaries:
                break
        return spans[::-1]

    def list_matches(self, node: int, *, backward: bool = False) -> list[Span]:
        """Return the listed words that start at `node`, or with `backward` end at it.

        The longest is first. If there is none, the result is the adjacent unit, as in jieba.
        """
        candidates = self.list_candidates(node, self.dictionary.max_length, backward=backward)
        return list(filter(self.is_listed, candidates)) or candidates[-1:]

    @functools.cached_property
    def edges_by_node(self) -> list[list[Span]]:
        """The edges that leave each node except the last, the longest first."""
        return [self.list_matches(node) for node in range(len(self.units))]

    @functools.cached_property
    def best_costs(self) -> list[float]:
        """The cost of the most probable path from each node to the last node."""
        costs = [0.0] * (len(self.units) + 1)
        for node in reversed(range(len(self.units))):
            edges = self.edges_by_node[node]
            costs[node] = min(self.compute_cost(edge) + costs[edge[1]] for edge in edges)
        return costs

    def compute_total_cost(self, edge: Span) -> float:
        """Return the cost of the most probable path that starts with `edge`."""
        return self.compute_cost(edge) + self.best_costs[edge[1]]

    def select_best_edge(self, node: int) -> Span:
        """Return the first edge of the most probable path from `node`. The longer wins a tie."""
        return min(self.edges_by_node[node], key=self.compute_total_cost)

    def match_forward(self) -> list[Span]:
        """Return the words of forward maximum matching."""
        return self._follow_edges(lambda node: self.list_matches(node)[0])

    def match_backward(self) -> list[Span]:
        """Return the words of backward maximum matching, in the order of the sentence."""
        spans = []
        node = len(self.units)
        while node > 0:
            span = self.list_matches(node, backward=True)[0]
            spans.append(span)
            node = span[0]
        return spans[::-1]

    def find_best_path(self) -> list[Span]:
        """Return the words of the path with the largest product of word probabilities."""
        return self._follow_edges(self.select_best_edge)

    def _follow_edges(self, select_edge: Callable[[int], Span]) -> list[Span]:
        spans = []
        node = 0
        while node < len(self.units):
            span = select_edge(node)
            spans.append(span)
            node = span[1]
        return spans


class Method(NamedTuple):
    """A way to segment a sentence with a dictionary."""

    name: str  # the suffix of its baseline's name
    title: str  # untranslated
    find_words: Callable[[WordGraph], list[Span]]


FORWARD_MATCHING = Method("forward-match", N_("Forward matching"), WordGraph.match_forward)
BACKWARD_MATCHING = Method("backward-match", N_("Backward matching"), WordGraph.match_backward)
BEST_PATH = Method("unigram", N_("Most probable path"), WordGraph.find_best_path)
METHODS = (FORWARD_MATCHING, BACKWARD_MATCHING, BEST_PATH)
