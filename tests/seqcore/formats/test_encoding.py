"""Detecting an encoding, and refusing damaged text."""

import pytest

import seqcore
from seqcore import InputError
from seqcore.formats.encoding import decode_text
from seqcore.formats.files import decode_bytes

CHINESE_LINE = "今天天气很好，我们去公园散步。\n"


@pytest.mark.parametrize(
    ("file_name", "line_number"),
    [("stray-byte.txt", 41), ("utf8-cut-short.txt", 2), ("utf8-surrogate-emoji.txt", 31)],
)
def test_damaged_utf8_is_refused_with_its_line(inputs, file_name, line_number):
    with pytest.raises(InputError, match=f"{file_name}, line {line_number}: not valid utf-8"):
        seqcore.read(inputs / "corpora" / file_name)


@pytest.mark.parametrize(
    "data",
    [
        CHINESE_LINE.encode() * 3 + CHINESE_LINE.encode("gbk"),
        CHINESE_LINE.encode("gbk") * 3 + b"\xd6\n",
        "Привет, как твои дела сегодня? ".encode("cp1251") * 5,
        "café\n".encode() + "café\n".encode("cp1252"),
    ],
)
def test_mixed_damaged_or_unlisted_encoding_is_not_read_as_windows_1252(data):
    with pytest.raises(InputError, match="name the file's encoding"):
        decode_bytes(data, "a")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("It’s a café — “déjà vu”… ————————", "cp1252"),
        ("没有人学习，我们每天都去图书馆。", "gb18030"),
        ("我們學校的圖書館這個學期開始延長開放時間。", "big5hkscs"),
    ],
)
def test_legacy_encodings_are_detected(text, encoding):
    assert decode_bytes(text.encode(encoding), "a") == text


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
def test_chunk_may_end_inside_a_character(encoding):
    data = (CHINESE_LINE * 20).encode(encoding)
    chunks = [data[:100], data[100:201], data[201:]]
    assert "".join(decode_text(iter(chunks), "a")) == CHINESE_LINE * 20
