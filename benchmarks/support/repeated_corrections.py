"""Count the errors in words that a user has already corrected twice in the same way."""

import re
from collections import Counter, defaultdict

MIN_CORRECTION_COUNT = 2
_CASED_LETTER = "[A-Za-zÀ-ỹ]"


class RepeatedCorrections:
    """Records the words of one corpus, in order. A segmenter's words have the tag None."""

    def __init__(self, *, finds_words):
        self._finds_words = finds_words
        self._correction_counts = Counter()
        self._tags_by_word = defaultdict(set)
        self._sentences = []
        self._ambiguous_words = set()
        self.results = []  # whether each later occurrence with the corrected tag was correct
        self.unambiguous_results = []  # the same, if the word had been saved in only one way

    def add_sentence(self, sentence, words):
        """Record `sentence`, for which `words` has each (word, gold tag, is correct)."""
        for word, tag, is_correct in words:
            if self._correction_counts[word, tag] >= MIN_CORRECTION_COUNT:
                self.results.append(is_correct)
                if not self._is_ambiguous(word):
                    self.unambiguous_results.append(is_correct)
        for word, tag, is_correct in words:
            self._correction_counts[word, tag] += not is_correct
            self._tags_by_word[word].add(tag)
        self._sentences.append(sentence)

    def _is_ambiguous(self, word):
        if not self._finds_words:
            return len(self._tags_by_word[word]) > 1
        if word not in self._ambiguous_words and self._has_other_boundaries(word):
            self._ambiguous_words.add(word)
        return word in self._ambiguous_words

    def _has_other_boundaries(self, word):
        """Return whether a recorded sentence has the string `word`, but not as one word."""
        pattern = re.escape(word)
        if re.match(_CASED_LETTER, word):
            pattern = f"(?<!{_CASED_LETTER}){pattern}(?!{_CASED_LETTER})"
        return any(
            match.span() not in sentence.spans
            for sentence in self._sentences
            if word in sentence.text
            for match in re.finditer(pattern, sentence.text)
        )
