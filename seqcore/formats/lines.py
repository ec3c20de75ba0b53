"""What the readers share: numbered lines, size limits, and an error with a line number."""

import itertools
from collections.abc import Iterable, Iterator

from seqcore.errors import InputError
from seqcore.i18n import _

# Far above any real sentence. They reject a file in the wrong format before it exhausts memory.
MAX_LINE_LENGTH = 5_000_000
MAX_WORD_COUNT = 200_000

EXCERPT_LENGTH = 40  # how many characters of the input an error message quotes
NO_VALUE = "_"  # a missing tag, or an empty CoNLL-U field

_BATCH_LENGTH = 1 << 16  # characters


class LineError(InputError):
    """An error at `line_number` of a reader's text. `cause` is the translated description."""

    def __init__(self, line_number: int, cause: str, *, parameter: str | None = None) -> None:
        message = _("line {line_number}: {cause}", line_number=line_number, cause=cause)
        super().__init__(message, parameter=parameter)
        self.line_number = line_number
        self.cause = cause

    def add_file_name(self, name: str, preceding_line_count: int = 0) -> InputError:
        """Return an error whose message starts with the file's `name`.

        `preceding_line_count` is the number of lines in the file before the reader's text.
        """
        message = _(
            "{name}, line {line_number}: {cause}",
            name=name,
            line_number=self.line_number + preceding_line_count,
            cause=self.cause,
        )
        return InputError(message, parameter=self.parameter)


def create_word_limit_error(line_number: int) -> LineError:
    """Return the error for a sentence that starts at `line_number` and has too many words."""
    cause = _("the sentence that starts here has more than {limit:,} words", limit=MAX_WORD_COUNT)
    return LineError(line_number, cause)


def iter_numbered_lines(text: str, later_blocks: Iterable[str] = ()) -> Iterator[tuple[int, str]]:
    r"""Yield the number, from 1, and the content of each line of `text` and of `later_blocks`.

    Each block must consist of whole lines. Only LF, CR and CRLF end a line, as in an editor.

    >>> list(iter_numbered_lines("a\r\nb\n", ["c"]))
    [(1, 'a'), (2, 'b'), (3, 'c')]
    """
    next_line_number = 1
    for block in itertools.chain([text], later_blocks):
        for batch in _iter_line_batches(block):
            lines = batch.removesuffix("\n").split("\n")
            if len(batch) > MAX_LINE_LENGTH:
                _check_line_lengths(lines, next_line_number)
            yield from enumerate(lines, next_line_number)
            next_line_number += len(lines)


def _iter_line_batches(text: str) -> Iterator[str]:
    """Yield runs of whole lines with LF endings. A list of all lines would take much memory."""
    start = 0
    while start < len(text):
        newline_offset = text.find("\n", start + _BATCH_LENGTH)
        end = len(text) if newline_offset < 0 else newline_offset + 1
        yield text[start:end].replace("\r\n", "\n").replace("\r", "\n")
        start = end


def _check_line_lengths(lines: list[str], first_line_number: int) -> None:
    longest_line = max(lines, key=len)
    if len(longest_line) > MAX_LINE_LENGTH:
        cause = _(
            "expected a line of at most {limit:,} characters, got {length:,}",
            limit=MAX_LINE_LENGTH,
            length=len(longest_line),
        )
        raise LineError(first_line_number + lines.index(longest_line), cause)
