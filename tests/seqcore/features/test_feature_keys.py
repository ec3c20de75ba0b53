"""Stored models contain feature keys, so the key of a feature must never change.

The expected keys were computed with release 0.1. If a test here fails, do not update its key:
the change would make every stored model ignore that feature.
"""

import pytest

from seqcore.features.extractor import CHARACTER_ATTRIBUTES, WORD_ATTRIBUTES, FeatureExtractor
from seqcore.features.hashing import RESERVED_ROW_COUNT, FeatureIndex
from seqcore.features.lexicon import Lexicon, Lexicons
from seqcore.text.batch import CharBatch, WordBatch


def compute_key(extractor, batch, position):
    """Return the key of the feature at `position` of `batch`. `extractor` has one template."""
    index = FeatureIndex()
    rows = extractor.lookup_rows(batch, index, grow=True)
    keys, _block_sizes = index.get_entries()
    return keys[rows[position, 0] - RESERVED_ROW_COUNT]


@pytest.mark.parametrize(
    ("template", "expected_key"),
    [
        ("bias", 0x5E362439),
        ("char", 0x2C75A2BB),
        ("type", 0xEE62AA5C),
        ("space", 0x3D41D1AF),
        ("left", 0x34DF24D2),
        ("right", 0xE2F1B708),
        ("begins", 0x2B4CA725),
        ("ends", 0xAC4DC369),
        ("covers", 0xE6A9D8A8),
        ("char[-4]", 0x2E2E851B),
        ("char[-1]+char", 0x253D7210),
        ("begins+ends+covers", 0x528A2E70),
    ],
)
def test_character_feature_keys_are_stable(template, expected_key):
    lexicons = Lexicons(Lexicon.of({"研究": "", "研究生": "", "究生命": ""}))
    extractor = FeatureExtractor(CHARACTER_ATTRIBUTES, [template], lexicons)
    batch = CharBatch.from_texts(["在研究生命"])
    assert compute_key(extractor, batch, position=2) == expected_key


@pytest.mark.parametrize(
    ("template", "expected_key"),
    [
        ("form", 0x5440EE61),
        ("word", 0x70FF0436),
        ("shape", 0x3ED0A590),
        ("length", 0xDD6BA09E),
        ("listed", 0x90517B41),
        ("seen", 0x8DA4C870),
        ("prefix1", 0x88D4C26C),
        ("prefix5", 0xD18E64B7),
        ("suffix1", 0x920DEE5D),
        ("suffix3", 0x73BBC017),
        ("word[2]", 0x35E54164),
        ("listed[-1]+word", 0x444EEC76),
    ],
)
def test_word_feature_keys_are_stable(template, expected_key):
    lexicons = Lexicons(Lexicon.of({"going": "v"}), Lexicon.of({"going": "NOUN/VERB"}))
    extractor = FeatureExtractor(WORD_ATTRIBUTES, [template], lexicons)
    batch = WordBatch.from_sentences([["is", "Going", "home"]])
    assert compute_key(extractor, batch, position=1) == expected_key
