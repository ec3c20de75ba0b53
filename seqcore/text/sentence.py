"""Sentences and their tokens. Text is never altered: a token is a span of the input."""

import itertools
import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from seqcore.errors import InputError
from seqcore.i18n import _, ngettext
from seqcore.text.arguments import to_list, to_strings, to_tags, validate_string

type Span = tuple[int, int]  # (start, end) offsets; the end is exclusive

_HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
# The characters that are written without spaces: Han, kana, CJK punctuation and full-width forms.
UNSPACED_CHARACTERS = f"{_HAN}\u3001-\u30ff\uff01-\uff9f"
_ALPHANUMERIC = "[0-9A-Za-z\xc0-\xd6\xd8-\xf6\xf8-\u024f]"
_HAN_CHARACTER = re.compile(f"[{_HAN}]")
_UNSPACED_CHARACTER = re.compile(f"[{UNSPACED_CHARACTERS}]")
_LATIN_WORD = re.compile("[A-Za-z]+")
# `join_words` marks each boundary, because regular expressions are faster than a loop over words.
_BOUNDARY = "\0"
_ALPHANUMERIC_CHARACTER = re.compile(_ALPHANUMERIC)
_UNSPACED_WORD_END = re.compile(f"[{UNSPACED_CHARACTERS}](?![^\0])")
_LATIN_WORD_START = re.compile("[A-Za-z](?<![^\0][A-Za-z])")
_ALPHANUMERIC_BOUNDARY = re.compile(f"\0(?<={_ALPHANUMERIC}\0)(?={_ALPHANUMERIC})")
_UNSPACED_BOUNDARY = re.compile(f"\0(?<=[{UNSPACED_CHARACTERS}]\0)(?=[{UNSPACED_CHARACTERS}])")
_EXCERPT_LENGTH = 20  # characters of the text that an error message quotes
_create_tuple = tuple.__new__  # several times faster than `Token(...)`


class Token(NamedTuple):
    """A word. `start` and `end` count code points from the start of the whole input.

    If the words of a multiword token are not substrings of it (French "du" = "de" + "le"), each
    of them has the span of the whole token.
    """

    text: str
    start: int
    end: int
    tag: str | None = None
    confidence: float | None = None


def make_tokens(*columns: Iterable[object]) -> list[Token]:
    """Return tokens from `columns`, which has the values of each field of `Token`, in order.

    The shortest column determines the number of tokens.
    """
    return list(map(_create_tuple, itertools.repeat(Token), zip(*columns, strict=False)))


@dataclass(slots=True)
class Sentence:
    """The text of a sentence, and its tokens."""

    text: str
    tokens: list[Token]
    start: int = 0  # the offset of `text` in the whole input
    line: int = field(default=0, compare=False)  # its first line number in a file, for messages
    conllu: Sequence[str] = field(default=(), compare=False, repr=False)  # its CoNLL-U lines
    partial: bool = False  # whether `tokens` covers only a part of `text`
    # Whether an annotator chose to give some words no tag. Otherwise a tag of None is unknown.
    has_untagged_words: bool = field(default=False, compare=False, repr=False)
    # What its file says about it besides words and tags, such as an id, a genre or a speaker.
    metadata: Mapping[str, str] = field(default=frozendict(), compare=False, repr=False)

    @classmethod
    def from_words(
        cls, words: Iterable[str], tags: Iterable[str | None] | None = None, text: str | None = None
    ) -> Self:
        """Return a sentence with the tokens `words`, and with `tags` if they are given.

        `text` must consist of `words` and whitespace. By default it is `join_words(words)`.
        A tag of None or NaN is unknown.

        >>> Sentence.from_words(["我们", "读书"], ["PRON", "VERB"]).spans
        [(0, 2), (2, 4)]
        """
        words = to_strings(words, "words")
        tags = [None] * len(words) if tags is None else to_tags(tags, "tags")
        if len(tags) != len(words):
            raise InputError(
                ngettext(
                    "expected a tag for {count} word, got {tag_count}",
                    "expected a tag for each of {count} words, got {tag_count}",
                    len(words),
                    tag_count=len(tags),
                )
            )
        if text is None:
            text = join_words(words)
        validate_string(text, "text")
        return cls(text, _align_tokens(text, words, tags))

    @property
    def words(self) -> list[str]:
        """The text of each token."""
        return [token.text for token in self.tokens]

    @property
    def tags(self) -> list[str | None]:
        """The tag of each token."""
        return [token.tag for token in self.tokens]

    @property
    def spans(self) -> list[Span]:
        """The span of each token in `text`, as opposed to the whole input."""
        return [(token.start - self.start, token.end - self.start) for token in self.tokens]

    def move_to(self, start: int) -> Sentence:
        """Return a copy of this sentence that begins at offset `start` of the input."""
        shift = start - self.start
        tokens = [
            Token(word, word_start + shift, word_end + shift, tag, confidence)
            for word, word_start, word_end, tag, confidence in self.tokens
        ]
        return replace(self, tokens=tokens, start=start)


def create_sentence(
    text: str, start: int, end: int, words: Sequence[str], tags: Sequence[str]
) -> Sentence:
    """Return `text[start:end]` with a model's `words` and `tags`, which need no validation."""
    offsets = list(itertools.accumulate(map(len, words), initial=start))
    if offsets[-1] == end:  # no whitespace separates the words, so none needs a search
        tokens = make_tokens(words, offsets, offsets[1:], tags, itertools.repeat(None))
        return Sentence(text[start:end], tokens, start)
    tokens = []
    word_end = start
    for word, tag in zip(words, tags, strict=True):
        word_start = text.find(word, word_end)
        word_end = word_start + len(word)
        tokens.append(_create_tuple(Token, (word, word_start, word_end, tag, None)))
    return Sentence(text[start:end], tokens, start)


def to_sentences(values: Iterable[Sentence]) -> list[Sentence]:
    """Return the argument `sentences`, whose value is `values`, as a list of sentences."""
    sentences = to_list(values, "sentences")
    for index, value in enumerate(sentences):
        if not isinstance(value, Sentence):
            message = _("expected sentences[{index}] to be a Sentence, got {value}")
            raise InputError(message.format(index=index, value=reprlib.repr(value)))
    return sentences


def join_words(words: Sequence[str]) -> str:
    """Return the text of a sentence for which a file gives only `words`, and no spacing.

    A Chinese sentence has a space only between two Latin words or numbers. Any other sentence
    has a space between all words, except between two Chinese ones.

    >>> join_words(["我", "在", "Data", "Lab", "工作"]), join_words(["I", "like", "饺子"])
    ('我在Data Lab工作', 'I like 饺子')
    """
    unspaced_text = "".join(words)
    if unspaced_text.isascii() or not _UNSPACED_CHARACTER.search(unspaced_text):
        return " ".join(words)
    # Single characters are no words: they are the rows of a file with a label for each character.
    if len(unspaced_text) == len(words) or not _ALPHANUMERIC_CHARACTER.search(unspaced_text):
        return unspaced_text
    marked_text = _BOUNDARY.join(words)
    if marked_text.count(_BOUNDARY) >= len(words):  # a word contains the marker
        return unspaced_text
    chinese_word_count = len(_UNSPACED_WORD_END.findall(marked_text))
    if chinese_word_count >= len(_LATIN_WORD_START.findall(marked_text)):
        return _ALPHANUMERIC_BOUNDARY.sub(" ", marked_text).replace(_BOUNDARY, "")
    return _UNSPACED_BOUNDARY.sub("", marked_text).replace(_BOUNDARY, " ")


def _align_tokens(text: str, words: Sequence[str], tags: Sequence[str | None]) -> list[Token]:
    """Return a token for each of `words`, with its span in `text`, or raise `InputError`."""
    tokens: list[Token] = []
    end = 0
    for word, tag in zip(words, tags, strict=True):
        if not word.strip():
            raise InputError(_("word {word_number} is empty", word_number=len(tokens) + 1))
        start = text.find(word, end)
        if start < 0 or text[end:start].strip():
            raise InputError(
                _(
                    "the word {word!r} does not match the text, which continues with {excerpt!r}",
                    word=word,
                    excerpt=text[end : end + _EXCERPT_LENGTH],
                )
            )
        end = start + len(word)
        tokens.append(Token(word, start, end, tag))
    if text[end:].strip():
        excerpt = text[end : end + _EXCERPT_LENGTH]
        raise InputError(_("the text continues after the last word: {excerpt!r}", excerpt=excerpt))
    return tokens


def is_chinese(text: str) -> bool:
    """Return whether `text` has more Han characters than words in Latin letters."""
    return len(_HAN_CHARACTER.findall(text)) > len(_LATIN_WORD.findall(text))


def assign_offsets(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Yield `sentences` with the offsets that they would have in a file of one sentence a line.

    Once a sentence has a nonzero `start`, it and all later sentences keep their offsets.
    """
    start = 0
    has_offsets = False
    for sentence in sentences:
        has_offsets = has_offsets or sentence.start > 0
        yield sentence if has_offsets else sentence.move_to(start)
        start += len(sentence.text) + 1
