"""Convert a UD treebank of Chinese to the `zh` standard. docs/chinese-standard.md has the rules.

GSDSimp's tags were derived from another tag set, and depart from UD's Chinese guidelines. Most
rules here therefore test GSDSimp's XPOS tags, and leave other treebanks unchanged.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from seqcore.formats.conllu_cells import DEPREL, ID
from seqcore.models.standards import STANDARDS, find_standard
from seqcore.text.affixes import join_affixes
from seqcore.text.sentence import Sentence, Token

# Only together do these identify the corpus: UD Chinese-PUD has the same XPOS value.
_GSDSIMP_SUFFIX_CELL = "\tSFN\t"
_GSDSIMP_SENTENCE_ID = re.compile(r"# sent_id = (?:train|dev|test)-s\d")
# Each rule has the treebank's tags, the words, and their tag in the standard.
_LEXICAL_RULES = (
    ("SCONJ", "的 地 之 所", "PART"),
    ("SCONJ", "而 并 但 但是 然而 不过 且 并且 而且 可是 而是 或 或者", "CCONJ"),
    ("ADV", "而 但 但是 不过", "CCONJ"),
    ("ADP", "如果 若 若是 假如 假使 要是 一旦 只要 除非 既然 虽然 虽 尽管", "SCONJ"),
    ("ADP", "即使 就算 纵使 无论 不论 不管", "SCONJ"),
    ("ADP ADV", "因为", "SCONJ"),
    ("ADP", "不仅 不但", "ADV"),
    ("VERB", "于 以 由", "ADP"),
    ("NOUN", "一起 同时 此外 最终", "ADV"),
    ("NOUN", "等 等等", "PART"),
    ("NOUN", "其中 这里 那里", "PRON"),
    ("PART", "没", "ADV"),
    ("DET", "每天", "NOUN"),
    ("ADJ NUM", "一些 许多 很多 不少", "DET"),
)
_TAGS_BY_WORD_AND_TAG = frozendict(
    {
        (word, treebank_tag): tag
        for treebank_tags, words, tag in _LEXICAL_RULES
        for treebank_tag in treebank_tags.split()
        for word in words.split()
    }
)
_PURPOSE_MARKERS = frozenset("来以去")
# The relations in which one of these verbs is a preposition.
_RELATIONS_BY_COVERB = frozendict(
    dict.fromkeys("在给至自向", ("mark", "advcl")) | dict.fromkeys("到", ("advcl",))
)
_NOMINAL_TAGS = frozenset({"NOUN", "PROPN", "PRON", "NUM", "DET"})
_TOPONYM_SUFFIXES = frozenset("省市州县村区镇乡郡邦国洲府城町山岭河江湖海洋湾港岛路街站寺庙宫桥")

# GSDSimp writes these as one word. Each pattern has a group for the modifier, and one for its head.
_COMPOUND_RULES = (
    (re.compile("([不也就都亦则正又才却便])([是为])"), "ADV", None),
    (re.compile("([不未没])([会能可应想愿需要该])"), "ADV", "AUX"),
    (re.compile("(很)([^多是久])"), "ADV", "ADJ"),
    (re.compile("([这那哪每])([个位次])"), "DET", "NOUN"),
)
_FUSED_PARTICLES = frozenset("为于自")  # each forms one word with a one-character verb
_UNFUSED_VERBS = frozenset("是有想")
# Dictionary words that a treebank splits in two.
_FUSED_WORDS_BY_TAG = frozendict(
    ADV="因此 是否 正在 只是 总是 不再 为什么 实际上 事实上 基本上 至今 从小 难以 差不多 接下来",
    ADP="除了 随着 直至 截至",
    AUX="不用 得以",
    VERB="意味着 有着 变得 显得 加以 予以 集中",
    ADJ="所谓",
    DET="大多数 大部分",
    NOUN="美元 欧元 这时 年初 年底 社会主义 共产主义 核武器 市中心 三角形 四边形 五边形 六边形"
    " 星期一 星期二 星期三 星期四 星期五 星期六",
    PROPN="东亚 中亚 东南亚 西欧",
)
_TAGS_BY_FUSED_WORD = frozendict(
    {word: tag for tag, words in _FUSED_WORDS_BY_TAG.items() for word in words.split()}
)


class _Context(NamedTuple):
    """What the rules consult about a word, besides its text and its tag."""

    xpos: str | None
    relation: str
    next_tag: str | None


def needs_conversion(model_name: str, file_text: str) -> bool:
    """Return whether `file_text` is GSDSimp, and `model_name` is a starter in the `zh` standard."""
    standard = STANDARDS.get(model_name.partition(":")[0]) or find_standard(model_name)
    if standard is None or not standard.join_affixes:
        return False
    return _GSDSIMP_SUFFIX_CELL in file_text and bool(_GSDSIMP_SENTENCE_ID.search(file_text))


def convert_sentence(upos_sentence: Sentence, xpos_sentence: Sentence) -> Sentence:
    """Return `upos_sentence` in the `zh` standard. `xpos_sentence` has its XPOS tags."""
    contexts = _collect_contexts(upos_sentence, xpos_sentence)
    retagged_tokens = [
        token._replace(tag=_convert_tag(token, context))
        for token, context in zip(upos_sentence.tokens, contexts, strict=True)
    ]
    sentence = join_affixes(replace(upos_sentence, tokens=retagged_tokens), xpos_sentence)
    name_starts = {token.start for token in upos_sentence.tokens if token.tag == "PROPN"}
    tokens = []
    for token in _join_fused_words(sentence.tokens):
        if token.start in name_starts and token.text[-1] in _TOPONYM_SUFFIXES:
            tokens.append(token._replace(tag="PROPN"))
        else:
            tokens += _split_compound(token)
    return replace(sentence, tokens=tokens)


def apply_lexical_rules(sentence: Sentence) -> Sentence:
    """Return a model's `sentence` after the rules that need only its words and universal tags."""
    retagged_tokens = [
        token._replace(tag=_TAGS_BY_WORD_AND_TAG.get((token.text, token.tag or ""), token.tag))
        for token in sentence.tokens
    ]
    return replace(sentence, tokens=_join_fused_words(retagged_tokens))


def _collect_contexts(upos_sentence: Sentence, xpos_sentence: Sentence) -> list[_Context]:
    rows = [line.split("\t") for line in upos_sentence.conllu]
    relations = [row[DEPREL] for row in rows if row[ID].isdigit() and len(row) > DEPREL]
    if len(relations) != len(upos_sentence.tokens):  # the format has no dependencies
        relations = [""] * len(upos_sentence.tokens)
    next_tags = [*upos_sentence.tags[1:], None]
    return list(map(_Context, xpos_sentence.tags, relations, next_tags, strict=True))


def _convert_tag(token: Token, context: _Context) -> str | None:
    word = token.text
    lexical_tag = _TAGS_BY_WORD_AND_TAG.get((word, token.tag or ""))
    if lexical_tag:
        return lexical_tag
    match token.tag, context.xpos:
        case "SCONJ", "RB" if word not in _PURPOSE_MARKERS:
            return "ADV"
        case "VERB", "VV" if context.relation in _RELATIONS_BY_COVERB.get(word, ()):
            return "ADP"
        case "VERB", "VV" if word == "没有" and context.next_tag == "VERB":
            return "AUX"
        case "AUX", "BB" if word == "被" and context.next_tag in _NOMINAL_TAGS:
            return "ADP"  # it introduces the agent
        case "NUM", "CD" if word.startswith("第"):
            return "ADJ"
        case "X" | "DET", "FW":
            return _tag_foreign_word(word, context)
    return token.tag


def _tag_foreign_word(word: str, context: _Context) -> str:
    if word != word.lower():
        return "PROPN"
    is_in_foreign_phrase = context.next_tag == "X" or context.relation == "flat:foreign"
    return "X" if is_in_foreign_phrase else "NOUN"


def _join_fused_words(tokens: Sequence[Token]) -> list[Token]:
    """Return `tokens` with pairs such as 成 · 为 and 除 · 了 joined."""
    joined_tokens = list(tokens[:1])
    for token in tokens[1:]:
        previous = joined_tokens[-1]
        word = previous.text + token.text
        tag = _TAGS_BY_FUSED_WORD.get(word)
        is_particle = token.text in _FUSED_PARTICLES and token.tag in {"VERB", "ADP"}
        is_short_verb = len(previous.text) == 1 and previous.tag in {"VERB", "ADJ"}
        if is_particle and is_short_verb and previous.text not in _UNFUSED_VERBS:
            tag = "VERB"
        if tag and previous.end == token.start:
            joined_tokens[-1] = Token(word, previous.start, token.end, tag)
        else:
            joined_tokens.append(token)
    return joined_tokens


def _split_compound(token: Token) -> Iterator[Token]:
    """Yield the two words of a compound such as 也是 or 不能, or else `token` itself."""
    for pattern, modifier_tag, head_tag in _COMPOUND_RULES:
        compound = pattern.fullmatch(token.text)
        if compound and token.tag != "PROPN":
            default_tag = "AUX" if token.tag == "AUX" else "VERB"
            yield Token(compound[1], token.start, token.start + 1, modifier_tag)
            yield Token(compound[2], token.start + 1, token.end, head_tag or default_tag)
            return
    yield token
