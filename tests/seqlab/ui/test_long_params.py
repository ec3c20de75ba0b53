"""A page's URL stays short, whatever is pasted into it."""

from urllib.parse import urlencode

import pytest

from seqlab.ui.long_params import MAX_QUERY_LENGTH, expand_params, shorten_params


def test_short_values_stay_in_the_url():
    values = {"model": "zh-seg", "text": "研究生命" * 50, "answer": "研究 生命 " * 50}
    assert shorten_params(values) == values


@pytest.mark.parametrize(
    "long_values",
    [{"text": "研究生命" * 9000}, {"corpus": "我" * 700, "untagged": "们" * 700, "text": "a"}],
)
def test_long_values_are_replaced_and_restored(long_values):
    values = {"model": "zh", **long_values}
    params = shorten_params(values)
    assert len(urlencode(params)) <= MAX_QUERY_LENGTH
    assert params["model"] == "zh"
    assert expand_params(params) == values


def test_an_unknown_digest_gives_no_value():
    assert expand_params({"text_digest": "unknown"}) == {"text_digest": "unknown"}
