"""A teaching page switches to a model that suits the sentence, and keeps typed text."""

import pytest

from seqlab.ui.demo.model_options import list_model_names
from seqlab.ui.demo.model_selection import LanguageDefaults, ModelSelector


@pytest.fixture
def selector():
    defaults = {
        "zh": LanguageDefaults("zh-seg:hmm", "研究生命的起源"),
        "en": LanguageDefaults("en-xpos:hmm", "Janet will back the bill"),
    }
    return ModelSelector(list_model_names(include_textbook=True), defaults, edited_tables={})


@pytest.mark.parametrize(
    ("model_name", "text", "expected"),
    [
        ("janet", "I like cats", "en-xpos:hmm"),
        ("janet", "我喜欢猫", "zh-seg:hmm"),
        ("janet", "will Janet back the bill", "janet"),
        ("janet", "3 1 1", "ice-cream"),
        ("janet", " ", "janet"),
        ("ice-cream", "3 1 4", "ice-cream"),
        ("zh-seg:crf", "Janet will back the bill", "en-xpos:hmm"),
        ("zh-seg:crf", "这个project很难", "zh-seg:crf"),
        ("zh-seg:crf", "ありがとう", "zh-seg:crf"),
        ("en-upos", "我喜欢猫", "zh-seg:hmm"),
    ],
)
def test_a_sentence_selects_a_suitable_model(selector, model_name, text, expected):
    values = {"model": model_name, "text": text}
    selector.handle_text_change(values)
    assert values == {"model": expected, "text": text}


def test_a_sentence_does_not_discard_edited_tables(selector):
    values = {"model": "ice-cream", "text": "a b", "tables": "edited"}
    selector.handle_text_change(values)
    assert values == {"model": "ice-cream", "text": "a b", "tables": "edited"}


def test_each_model_keeps_its_edited_tables(selector):
    values = {"model": "janet", "text": "a b", "tables": "edited"}
    selector.handle_model_change(values, "ice-cream")
    assert "tables" not in values
    values["model"] = "ice-cream"
    selector.handle_model_change(values, "janet")
    assert values == {"model": "ice-cream", "text": "a b", "tables": "edited"}


@pytest.mark.parametrize(
    ("previous_model_name", "model_name", "text", "is_kept"),
    [
        ("janet", "en-upos", "I like cats", True),
        ("en-upos", "zh-seg", "I like cats", True),
        ("en-upos", "ice-cream", "I like cats", True),
        ("en-upos", "en-xpos:hmm", "The old man the boat", True),
        ("en-upos", "zh-seg", "The old man the boat", False),
        ("ice-cream", "en-upos", "3 1 3", False),
    ],
)
def test_a_model_replaces_only_a_built_in_sentence(
    selector, previous_model_name, model_name, text, is_kept
):
    values = {"model": model_name, "text": text}
    selector.handle_model_change(values, previous_model_name)
    assert ("text" in values) == is_kept
