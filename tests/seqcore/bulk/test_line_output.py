"""The kernels write the same lines as the Python writers, for any block length."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import seqcore
from seqcore.bulk import block_tagger, blocks
from tests.support.bulk import compute_expected_lines, tag_to_string, write_file
from tests.support.samples import EDGE_CASE_TEXT

# A lone surrogate cannot be written to a UTF-8 file.
FRAGMENTS = [*EDGE_CASE_TEXT.replace("\ud800", ""), "Dr", "The", "\r\n"]


@given(
    fragments=st.lists(st.sampled_from(FRAGMENTS), max_size=40),
    model_name=st.sampled_from(["zh", "en", "auto", "zh-seg:hmm", "zh-upos"]),
    output_format=st.sampled_from(["text", "slash"]),
    input_format=st.sampled_from(["raw", "lines"]),
    block_length=st.integers(1, 9),
)
# A space is part of a word if an accent follows it, or a prepended character precedes it.
@example(
    fragments=["我", "\u3000", "\u0301"],
    model_name="zh",
    output_format="text",
    input_format="raw",
    block_length=1,
)
@example(
    fragments=["我", " ", " ", "\u0301", "们"],
    model_name="zh",
    output_format="slash",
    input_format="raw",
    block_length=1,
)
@example(
    fragments=["\u0600", "\xa0", " ", "我"],
    model_name="en",
    output_format="slash",
    input_format="lines",
    block_length=1,
)
def test_output_is_independent_of_block_length(
    tmp_path_factory, fragments, model_name, output_format, input_format, block_length
):
    text = "".join(fragments)
    path = write_file(tmp_path_factory.mktemp("lines") / "a.txt", text)
    model = seqcore.load(model_name, words=["a B", "图 书"])
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(block_tagger, "BLOCK_LENGTH", block_length)
        monkeypatch.setattr(blocks, "CHUNK_BYTES", block_length + 3)
        output = tag_to_string(
            model, path, to=output_format, format=input_format, encoding="utf-8", jobs=1
        )
    expected = compute_expected_lines(model, text, output_format, lines=input_format == "lines")
    assert output == expected


def test_characters_of_each_utf8_width_are_written_unchanged(tmp_path):
    text = "\x7f\x80\u07ff\u0800\uffff\U00010000\U0010ffff"
    path = write_file(tmp_path / "a.txt", text)
    output = tag_to_string(seqcore.load("zh-seg"), path, format="lines", encoding="utf-8")
    assert output.replace(" ", "") == f"{text}\n"
