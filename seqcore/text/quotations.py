"""Decide whether a sentence continues after a quotation or a parenthesis that has a terminator."""

import re

from seqcore.text.sentence import Span

_OPENING_MARKS = frozendict(zip('”」』’"）)', '“「『‘"（(', strict=True))
_PARENTHESES = "（("
_COLONS = ("：", ":")
_MAX_QUOTATION_LENGTH = 500

_CHINESE_SPEECH_VERBS = (
    "[说說问問答喊叫嚷吼骂罵]|嘀咕|嘟囔|咕哝|咕噥|解释|解釋|补充|補充|表示|感叹|感嘆"
    "|[心暗我他她]想|告[诉訴]|自言自语|自言自語|提醒|回应|回應"
)
_VERB_CHARACTERS = "道" + "".join(filter(str.isalpha, _CHINESE_SPEECH_VERBS))
# A clause that names the speaker: 他问。 or 妈妈笑着对我说， The lookbehind excludes words that
# only end like a verb of speech, such as 知道 and 小说, and negations, such as 没说.
_CHINESE_SPEAKER = re.compile(
    rf"\s*+(?=[^{_VERB_CHARACTERS}]{{0,20}}+[{_VERB_CHARACTERS}])"  # rejects most text quickly
    r"\w{0,20}?"
    r"(?:(?<![小听聽传傳据據学學访訪顾顧疑没沒不再])(?<![没沒不有][回有])"
    rf"(?:{_CHINESE_SPEECH_VERBS})"
    r"|(?<![知味街频頻轨軌渠通赛賽地跑管难難一这這那霸厚公])道)"
    r"(?:[道着著]|了?一[句声聲]|起[来來]|[我你他她][们們]?|自己|(?<=[问問])(?![题題候])\w{2,3})?"
    r"(?:[。，.,]|\s*+\Z)"
)
# These start a predicate or a modifier, and never a sentence.
_CHINESE_CONTINUATION = re.compile(r"的(?![确確士])|之[类類]|等等[。，]|是什[么麼]|是[甚啥]")
_CHINESE_SENTENCE_START = re.compile(r"\s|[我你您他她它“「『\"《]")

_ENGLISH_SPEECH_VERBS = (
    "(?:add|answer|ask|call|demand|exclaim|explain|gasp|[ei]nquir|insist|laugh|murmur|mutter|plead"
    "|repeat|respond|scream|shout|sigh|snapp?|suggest|warn|whisper|wonder|yell|continu)(?:ed|e?s)"
    "|said|says|cried|cries|replied|replies|thought|wrote|writes"
)
# A capitalized pronoun or article starts a new sentence, but a name or "I" need not.
_ENGLISH_SPEAKER = re.compile(
    r"\s++(?!(?:He|She|It|We|You|They|The|An?|Then|But|And|Nobody|No)\b)"
    r"(?:[A-Z][\w'’-]*+\.?\s++){1,4}+(?:[a-z]+ly\s++)?"
    rf"(?:{_ENGLISH_SPEECH_VERBS})\b(?!\s++(?:that|nothing|[\"“])|,?\s*+:)"
    r"(?P<clause_end>(?:\s++[a-z]+ly)?\s*+(?:[.,;]|\Z))?"
)


def continues_after_quotation(
    text: str, sentence_start: int, closing_span: Span, paragraph_end: int
) -> bool:
    """Return whether the sentence continues after the closing punctuation at `closing_span`.

    A terminator precedes that punctuation. The sentence begins at the offset `sentence_start` of
    `text`, in a paragraph that ends at `paragraph_end`.
    """
    closing_start, closing_end = closing_span
    closing_text = text[closing_start:closing_end].rstrip()
    opening_mark = _OPENING_MARKS.get(closing_text[-1:])
    if opening_mark is None:
        return False
    search_start = max(sentence_start, closing_start - _MAX_QUOTATION_LENGTH)
    # The prefix is empty if the mark opens the sentence, or opened in an earlier one.
    prefix = text[search_start:closing_start].rpartition(opening_mark)[0].strip()
    ends_with_period = text[closing_start - 1] in ".。"
    is_embedded = bool(prefix) and prefix[-1].isalpha() and not ends_with_period
    if is_embedded and not _CHINESE_SENTENCE_START.match(text, closing_end, paragraph_end):
        return True  # 他大喊“救命！”就跑了。
    if opening_mark in _PARENTHESES or prefix.endswith(_COLONS):
        return False  # a quotation after a colon has its speaker already
    return _is_attribution(text, closing_end, paragraph_end, ends_with_period=ends_with_period)


def _is_attribution(text: str, start: int, end: int, *, ends_with_period: bool) -> bool:
    """Return whether `text[start:end]` begins with a clause about the preceding quotation."""
    if _CHINESE_CONTINUATION.match(text, start, end) or _CHINESE_SPEAKER.match(text, start, end):
        return True
    speaker = _ENGLISH_SPEAKER.match(text, start, end)
    if speaker is None:
        return False
    # Before its speaker, an English statement ends with a comma, so a period needs more evidence.
    return not ends_with_period or speaker["clause_end"] is not None
