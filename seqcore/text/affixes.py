"""Join the affixes that UD Chinese-GSDSimp annotates as words: 图书 · 馆 becomes 图书馆."""

from seqcore.text.sentence import Sentence, Token

# The XPOS tag of a suffix determines the UPOS tag of the derived word.
_UPOS_BY_SUFFIX_XPOS = frozendict(SFN="NOUN", SFV="VERB", SFA="ADJ")
_PREFIX_XPOS = "PF"  # the XPOS tag of every prefix starts with this


def join_affixes(upos_sentence: Sentence, xpos_sentence: Sentence) -> Sentence:
    """Return `upos_sentence` with each prefix and suffix joined to its stem.

    `xpos_sentence` has the same tokens, with the XPOS tags that identify the affixes.
    """
    tokens: list[Token] = []
    follows_prefix = False
    for token, xpos_token in zip(upos_sentence.tokens, xpos_sentence.tokens, strict=True):
        xpos_tag = xpos_token.tag or ""
        derived_tag = _UPOS_BY_SUFFIX_XPOS.get(xpos_tag)
        is_suffix = derived_tag is not None
        if (is_suffix or follows_prefix) and tokens and _can_join(tokens[-1], token):
            previous = tokens[-1]
            tag = derived_tag or token.tag
            tokens[-1] = Token(previous.text + token.text, previous.start, token.end, tag)
        else:
            tokens.append(token)
        follows_prefix = xpos_tag.startswith(_PREFIX_XPOS)
    return Sentence(upos_sentence.text, tokens, upos_sentence.start, upos_sentence.line)


def _can_join(left: Token, right: Token) -> bool:
    return left.end == right.start and "PUNCT" not in {left.tag, right.tag}
