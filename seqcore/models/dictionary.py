"""A word list with counts, which is all that the dictionary segmenters know."""

import functools
import math
import unicodedata
from collections import ChainMap
from collections.abc import MutableMapping
from typing import NamedTuple

from seqcore.errors import InputError
from seqcore.features.lexicon import read_jieba_columns
from seqcore.formats.word_lists import WordList
from seqcore.i18n import _
from seqcore.text.scripts import to_simplified

DEFAULT_COUNT = 1000  # of a new word whose entry has no count
MAX_COUNT = 10**12
_UNLISTED_COUNT = 1  # as in jieba


class Dictionary(NamedTuple):
    """A unigram model of words. A word with the count 0 is not listed."""

    counts: MutableMapping[str, int]  # by the word's Simplified form
    total_count: int
    max_length: int  # no listed word has more characters

    def get_count(self, word: str) -> int:
        """Return the count of `word` in either script, which is 0 if it is not listed."""
        return self.counts.get(to_simplified(word), 0)

    def compute_cost(self, word: str) -> float:
        """Return −ln P(`word`). An unlisted word counts as if it had occurred once."""
        count = self.get_count(word) or _UNLISTED_COUNT
        return math.log(max(self.total_count, count)) - math.log(count)

    def apply_edits(self, edits: str) -> Dictionary:
        r"""Return a copy with the entries of the word list `edits`. The count 0 removes a word.

        >>> create_empty_dictionary().apply_edits("研究 5\n生命").total_count
        1005
        """
        new_counts = {}
        for entry in WordList.from_text(edits, _("Word list")).entries:
            for word, _tag in entry.split_words():
                if entry.frequency:
                    count = _parse_count(word, entry.frequency)
                else:
                    count = self.get_count(word) or DEFAULT_COUNT
                new_counts[to_simplified(word)] = count
        added_count = sum(new_counts.values()) - sum(map(self.get_count, new_counts))
        return Dictionary(
            ChainMap(new_counts, self.counts),
            self.total_count + added_count,
            max([self.max_length, *map(len, new_counts)]),
        )


def create_empty_dictionary() -> Dictionary:
    """Return a dictionary without words."""
    return Dictionary({}, total_count=0, max_length=1)


@functools.cache
def load_jieba_dictionary() -> Dictionary:
    """Return the words and counts in the jieba distribution. No code of jieba runs."""
    words, frequencies, _tags = read_jieba_columns()
    simplified_words = to_simplified(" ".join(words)).split()
    counts = list(map(int, frequencies))
    counts_by_word: dict[str, int] = {}
    for word, count in zip(simplified_words, counts, strict=True):
        # The list has some words in both scripts, and the Traditional entry has a tiny count.
        counts_by_word[word] = max(count, counts_by_word.get(word, 0))
    return Dictionary(counts_by_word, sum(counts), max(map(len, words)))


def _parse_count(word: str, frequency: str) -> int:
    digits = unicodedata.normalize("NFKC", frequency).replace(",", "")
    if not digits.isdecimal() or int(digits) > MAX_COUNT:
        message = _(
            "Expected the count of “{word}” to be a whole number from 0 to {maximum:,}, got"
            " {count}.",
            word=word,
            maximum=MAX_COUNT,
            count=frequency,
        )
        raise InputError(message)
    return int(digits)
