"""The default feature templates, which were selected on development sets."""

from typing import Protocol

_UNSPACED_CHARACTER_TEMPLATES = """
    char[-1] char char[1] char[-2]+char[-1] char[-1]+char char+char[1] char[1]+char[2]
    type[-1]+type+space type+type[1]+space[1]
"""
_CHARACTER_LEXICON_TEMPLATES = "begins+ends+covers begins+ends+char"
# If spaces delimit most words, a model only has to find the boundaries between two spaces.
_SPACED_CHARACTER_TEMPLATES = """
    char[-1]+space char+space char[1]+space[1]
    char[-1]+char+space char[-2]+char[-1]+char+space char[-1]+char+char[1]+space
    type[-2]+type[-1]+char+type[1]+space[-1]+space+space[1]
    type[-2]+char[-1]+type+type[1]+space[-1]+space+space[1]
    type[-1]+type+space left+char right+type[-1]+space left+right
"""
_SPACED_WORD_TEMPLATES = """
    bias form word[-2] word[-1] word word[1] word[2] word[-1]+word word+word[1]
    shape shape[-1]+shape+shape[1]
    prefix1 prefix2 prefix3 prefix4 prefix5 suffix1 suffix2 suffix3 suffix4 suffix5
    suffix3[-1] suffix3[1] suffix2[-1]+word word+suffix2[1]
"""
_UNSPACED_WORD_TEMPLATES = """
    bias word[-2] word[-1] word word[1] word[2] word[-1]+word word+word[1]
    shape+length length[-1] length[1] prefix1 prefix2 suffix1 suffix2
    prefix1+length suffix1+length suffix1[-1] suffix1[1]
"""
_EXTERNAL_LEXICON_TEMPLATES = """
    listed[-1] listed listed[1] listed+suffix1 listed[-1]+word word+listed[1]
"""
# These improve accuracy enough to justify their training time only in a CRF.
_TRAINING_LEXICON_TEMPLATES = """
    seen+shape seen[-1] seen[1] seen[1]+seen[2] seen[-1]+word word+seen[1]
"""


class TemplateSelector(Protocol):
    """Returns the default templates for a kind of text.

    `spaced`: spaces separate most words. `spaces_in_words`: a word can contain a space.
    `has_lexicon`: the model has an external lexicon. `include_seen`: a tagger also uses the tags
    that each word had in the training data.
    """

    def __call__(
        self, *, spaced: bool, spaces_in_words: bool, has_lexicon: bool, include_seen: bool
    ) -> list[str]: ...


def select_character_templates(
    *, spaced: bool, spaces_in_words: bool, has_lexicon: bool, include_seen: bool
) -> list[str]:
    """Return a segmenter's default templates. `TemplateSelector` describes the parameters."""
    templates = (_SPACED_CHARACTER_TEMPLATES if spaced else _UNSPACED_CHARACTER_TEMPLATES).split()
    # If spaces do not delimit words, even a lexicon of the training words improves accuracy.
    if has_lexicon or not spaced or spaces_in_words:
        templates += _CHARACTER_LEXICON_TEMPLATES.split()
    return templates


def select_word_templates(
    *, spaced: bool, spaces_in_words: bool, has_lexicon: bool, include_seen: bool
) -> list[str]:
    """Return a tagger's default templates. `TemplateSelector` describes the parameters."""
    templates = (_SPACED_WORD_TEMPLATES if spaced else _UNSPACED_WORD_TEMPLATES).split()
    if has_lexicon:
        templates += _EXTERNAL_LEXICON_TEMPLATES.split()
    if include_seen:
        templates += _TRAINING_LEXICON_TEMPLATES.split()
    return templates
