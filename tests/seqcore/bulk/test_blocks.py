"""Tagging a file in blocks gives the same result as tagging it whole."""

import itertools
import re

import pytest

import seqcore
from seqcore import InputError, formats, tag_files
from seqcore.bulk import block_tagger, blocks
from seqcore.formats.source import ReadOptions
from seqcore.text import splitting
from tests.support.bulk import (
    CHINESE_TEXT,
    ENGLISH_TEXT,
    compute_expected_lines,
    tag_to_string,
    write_file,
)


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("output_format", ["slash", "conllu", "jsonl", "csv"])
@pytest.mark.parametrize(
    "text",
    [(CHINESE_TEXT + ENGLISH_TEXT) * 20, re.sub(r"\s", "", CHINESE_TEXT) * 60],
    ids=["many_lines", "one_line"],
)
def test_running_text_in_blocks_matches_whole_text(zh, tmp_path, monkeypatch, output_format, text):
    if output_format == "slash":
        expected = compute_expected_lines(zh, text, output_format)
    else:
        expected = seqcore.write(zh.analyze(text), output_format)
    monkeypatch.setattr(splitting, "BLOCK_LENGTH", 200)
    path = write_file(tmp_path / "a.txt", text, "gb18030")
    reader = blocks.BlockReader(None, "raw", None, min_block_length=300, options=ReadOptions())
    assert len(list(reader.read_blocks(str(path)))) > 5
    assert tag_to_string(zh, path, to=output_format, jobs=1) == expected


@pytest.mark.parametrize(
    "input_format", ["conllu", "slash", "text", "columns", "csv", "jsonl", "penn"]
)
def test_corpus_in_blocks_keeps_its_words(zh, inputs, tmp_path, monkeypatch, input_format):
    gold = seqcore.read(inputs / "tagged.conllu") * 400
    path = write_file(tmp_path / "a.txt", seqcore.write(gold, input_format))
    monkeypatch.setattr(block_tagger, "BLOCK_LENGTH", 4096)
    monkeypatch.setattr(blocks, "CHUNK_BYTES", 60_001)

    output = tag_to_string(zh, path, to="jsonl", format=input_format, jobs=1)

    sentences = formats.parse_text(output, "a.jsonl")
    expected = zh.tagger.retag(gold)
    assert [sentence.words for sentence in sentences] == [sentence.words for sentence in expected]
    assert [sentence.tags for sentence in sentences] == [sentence.tags for sentence in expected]
    assert all(earlier.start < later.start for earlier, later in itertools.pairwise(sentences))


@pytest.mark.usefixtures("small_blocks")
def test_encoding_is_detected_after_long_ascii_prefix(zh, tmp_path):
    text = "Plain text.\n" * 500 + CHINESE_TEXT * 20
    path = write_file(tmp_path / "a.txt", text, "gb18030")
    assert tag_to_string(zh, path) == compute_expected_lines(zh, text, "slash")


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize(
    ("data", "input_format", "expected_message", "expected_parameter"),
    [
        (
            "你好。\n".encode() * 900 + b"\xff\n",
            None,
            "a.txt, line 901: not valid utf-8",
            "encoding",
        ),
        (b"a/X b/Y\n" * 900 + b"c\n" + b"a/X\n" * 99, "slash", "line 901: expected", None),
        (
            b"word\ttag\n" + (b"a\tX\n" * 199 + b"\n") * 200 + b"b\n",
            None,
            "line 40002: expected a word",
            None,
        ),
        (b"One.\n" * 99 + b"and so on\n" * 7000, None, "at most 60,000 characters", "lines"),
    ],
    ids=["encoding", "slash", "columns", "overlong_sentence"],
)
def test_error_in_later_block_reports_its_line_and_preserves_existing_output(
    zh, tmp_path, monkeypatch, data, input_format, expected_message, expected_parameter
):
    monkeypatch.setattr(blocks, "MAX_SENTENCE_LENGTH", 60_000)
    input_path = tmp_path / "a.txt"
    input_path.write_bytes(data)
    output_path = write_file(tmp_path / "out.txt", "old")
    with pytest.raises(InputError, match=expected_message) as error_info:
        tag_files(zh, input_path, output_path, format=input_format, overwrite=True)
    assert error_info.value.parameter == expected_parameter
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.txt", "out.txt"]
    assert output_path.read_text() == "old"
