import itertools

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from seqcore.features.char_attributes import BEGINS, COVERS, ENDS, extract_attributes
from seqcore.features.lexicon import Lexicon, Lexicons
from seqcore.features.trie import EDGE_SHIFT, build_trie
from seqcore.text.batch import CharBatch

WORDS = frozendict(ab="n", abc="v", bca="", B="x", cabcabca="n")
MAX_MATCH_LENGTH = 6


def find_match_lengths(text):
    """Return [begins, ends, covers] for each position of `text`, by testing every substring."""
    lengths = [[0, 0, 0] for _character in text]
    for first, last in itertools.combinations(range(len(text)), 2):
        word = text[first : last + 1]
        if word not in WORDS:
            continue
        length = min(len(word), MAX_MATCH_LENGTH)
        lengths[first][0] = max(lengths[first][0], length)
        lengths[last][1] = max(lengths[last][1], length)
        for t in range(first + 1, last):
            lengths[t][2] = max(lengths[t][2], length)
    return lengths


@given(st.lists(st.text("abc", max_size=12), max_size=3))
def test_lexicon_attributes_equal_a_brute_force_search(texts):
    expected = [lengths for text in texts for lengths in find_match_lengths(text)]
    # The external lexicon takes precedence, so the training lexicon must have no effect.
    lexicons = Lexicons(external=Lexicon.of(WORDS), training=Lexicon.of({"aa": "", "cb": ""}))
    values = extract_attributes(CharBatch.from_texts(texts), lexicons, set())
    decoded_lengths = values[[BEGINS, ENDS, COVERS]] - 1
    assert decoded_lengths.T.tolist() == expected


def test_frequent_words_keep_the_tag_of_the_first_word_with_their_folded_form():
    words = ["AB", "ab", "abc"]
    tag_codes = np.array([1, 2, 3])
    expected = build_trie(words, tag_codes)
    trie = build_trie(words, tag_codes, frequent_words=["abc", "ab"])
    payload_mask = (1 << EDGE_SHIFT) - 1  # the flags and the tag
    assert sorted(trie & payload_mask) == sorted(expected & payload_mask)
