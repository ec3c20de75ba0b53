"""Open an input file, and get its text: by decoding it, or from a binary format's container."""

import itertools
import re
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import BinaryIO

from seqcore.formats.encoding import decode_text
from seqcore.formats.registry import FORMATS
from seqcore.i18n import _

STANDARD_INPUT = "-"  # the path that stands for standard input
CHUNK_BYTES = 1 << 20  # the size of one read from a file that may not fit in memory
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def read_text(path: Path | str, encoding: str | None = None) -> str:
    """Return the text of the file at `path`, or of standard input if `path` is "-".

    `encoding` is detected unless it is given. Line endings are not converted.
    """
    return decode_bytes(read_bytes(path), get_display_name(path), encoding)


def read_bytes(path: Path | str, max_byte_count: int = -1) -> bytes:
    """Return the first `max_byte_count` bytes of the file at `path`, or by default all of them."""
    with open_input(path) as file:
        return file.read(max_byte_count)


def open_input(path: Path | str) -> AbstractContextManager[BinaryIO]:
    """Open `path` for binary reading. For "-", return standard input, which is never closed."""
    if path == STANDARD_INPUT:
        return nullcontext(sys.stdin.buffer)
    return Path(path).open("rb")


def get_display_name(path: Path | str) -> str:
    """Return the name of the input `path` as text that can be stored and displayed."""
    return _("standard input") if path == STANDARD_INPUT else replace_surrogates(str(path))


def replace_surrogates(text: str) -> str:
    """Return `text` with U+FFFD for each lone surrogate, which no database or page accepts.

    Python decodes each byte of a file name that is not valid UTF-8 to such a surrogate.
    """
    return _SURROGATE.sub("\N{REPLACEMENT CHARACTER}", text)


def detect_binary_format(data: bytes) -> str | None:
    """Return the name of the binary format whose signature `data` starts with, or None."""
    for name, record in FORMATS.items():
        if record.container and data.startswith(record.container.signature):
            return name
    return None


def decode_bytes(data: bytes, name: str, encoding: str | None = None) -> str:
    """Return the text of `data`, which is the content of the file called `name`.

    `encoding` is detected unless it is given. For a binary format it is ignored, and the result
    is the text that the format's container extracts, such as a workbook's table as CSV.
    """
    return "".join(decode_chunks(iter([data]), name, encoding))


def decode_chunks(chunks: Iterator[bytes], name: str, encoding: str | None = None) -> Iterator[str]:
    """Yield in pieces what `decode_bytes` returns for the concatenation of `chunks`."""
    first_chunk = next(chunks, b"")
    binary_format = detect_binary_format(first_chunk)
    container = FORMATS[binary_format].container if binary_format else None
    if container is None:
        yield from decode_text(itertools.chain([first_chunk], chunks), name, encoding)
        return
    later_chunks = itertools.islice(chunks, container.max_byte_count // CHUNK_BYTES)
    yield container.extract_text(b"".join([first_chunk, *later_chunks]), name)
