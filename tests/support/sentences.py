"""Build gold sentences from a compact notation, and compare the predictions of two models."""

import pytest

from seqcore import Sentence


def parse_tagged_sentences(*lines):
    """Return a sentence for each of `lines`, which have the form "word/TAG word/TAG"."""
    sentences = []
    for line in lines:
        words, tags = zip(*(token.split("/") for token in line.split()), strict=True)
        sentences.append(Sentence.from_words(words, tags))
    return sentences


def analyze_tokens(model, text):
    """Return all tokens that `model` predicts for `text`, with their confidence."""
    sentences = model.analyze(text, confidence=True)
    return [token for sentence in sentences for token in sentence.tokens]


def assert_same_tokens(actual, expected, tolerance=None):
    """Assert that two lists of tokens are equal, with `tolerance` for the confidence."""
    assert [token[:4] for token in actual] == [token[:4] for token in expected]
    expected_confidences = pytest.approx([token.confidence for token in expected], abs=tolerance)
    assert [token.confidence for token in actual] == expected_confidences
