"""Detect the character encoding of bytes, and decode them."""

import codecs
import itertools
import re
from collections.abc import Iterator

lazy import chardet

from seqcore.errors import InputError
from seqcore.formats.lines import LineError
from seqcore.i18n import _

# The candidates for detection: the encodings of Chinese and English files. Users can name others.
ENCODINGS = "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 gb18030 big5hkscs cp1252".split()
BYTE_ORDER_MARK = "\ufeff"

_UTF8 = "utf-8"
_WESTERN_ENCODING = "cp1252"
_ASCII_BYTES = bytes(range(0x80))
# Western text has single accented letters, and repeated symbols, but no runs of different ones.
_NON_ASCII_RUN = re.compile(rb"(?:([\x80-\xff])(?!\1)){4,}+")
_MAX_WESTERN_RUN_FRACTION = 0.3  # of the non-ASCII bytes


def detect_encoding(data: bytes) -> str | None:
    """Return the member of `ENCODINGS` that fits all of `data` best, or None for binary data.

    For damaged text the result is "utf-8", so that decoding fails and names the line.
    """
    result = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=ENCODINGS, compat_names=False
    )
    encoding = result["encoding"]
    if encoding is None or encoding.startswith("utf"):
        return encoding
    return _UTF8 if _is_damaged(data, encoding) else encoding


def _is_damaged(data: bytes, encoding: str) -> bool:
    """Return whether the legacy `encoding` fits `data` only because almost any bytes are valid.

    chardet has no tolerance for errors: one invalid byte eliminates the true encoding.
    """
    non_ascii_count = len(data.translate(None, _ASCII_BYTES))
    valid_text = data.decode(_UTF8, "ignore")
    valid_count = len(valid_text) - (len(data) - non_ascii_count)
    invalid_count = len(data) - len(valid_text.encode())
    if encoding != _WESTERN_ENCODING:
        return valid_count > 2 * invalid_count  # some Chinese byte pairs are also valid UTF-8
    run_byte_count = len(data) - len(_NON_ASCII_RUN.sub(b"", data))
    has_runs = run_byte_count > _MAX_WESTERN_RUN_FRACTION * non_ascii_count
    return has_runs or valid_count >= invalid_count


def decode_text(chunks: Iterator[bytes], name: str, encoding: str | None = None) -> Iterator[str]:
    """Yield the text of each of `chunks`, which are the content of the file called `name`.

    `encoding` is detected unless it is given. A leading byte-order mark is removed.
    """
    first_chunk = next(chunks, b"")
    line_number = 1
    is_encoding_final = False
    prefix = BYTE_ORDER_MARK
    for chunk, next_chunk in itertools.pairwise(itertools.chain([first_chunk], chunks, [b""])):
        if not is_encoding_final:
            current_encoding = encoding or detect_encoding(chunk + next_chunk)
            decoder = _create_decoder(current_encoding, name)
            # ASCII is valid in most encodings, so it is no evidence about later chunks.
            # Null bytes are evidence: they indicate UTF-16 or UTF-32.
            is_encoding_final = bool(encoding) or not chunk.isascii() or b"\0" in chunk
        try:
            text = decoder.decode(chunk, final=not next_chunk)
        except UnicodeDecodeError as error:
            valid_text = error.object[: error.start].decode(error.encoding, "replace")
            line_number += valid_text.count("\n")
            cause = _(
                "not valid {encoding}; repair the damaged line, or name the file's encoding",
                encoding=current_encoding,
            )
            raise LineError(line_number, cause, parameter="encoding").add_file_name(name) from None
        yield text.removeprefix(prefix)
        line_number += text.count("\n")
        prefix = ""


def _create_decoder(encoding: str | None, name: str) -> codecs.IncrementalDecoder:
    if encoding is None:
        raise InputError(_("{name}: expected text, got a binary file", name=name))
    try:
        "".encode(encoding)  # unlike `codecs.lookup`, this rejects non-text codecs such as zlib
    except LookupError:
        raise InputError(_("unknown encoding {encoding!r}", encoding=encoding)) from None
    return codecs.getincrementaldecoder(encoding)()
