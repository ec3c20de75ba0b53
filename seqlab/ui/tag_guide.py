"""The meaning of each tag, and the family that determines its color."""

from db.schema import Project
from seqcore.i18n import N_, _
from seqcore.models.task import Task, get_task
from seqcore.text.annotations import NO_TAG

# The universal tags, then the Penn tags. Each family is a CSS class in static/words.css.
_FAMILY_AND_MEANING_BY_TAG = frozendict(
    {
        "ADJ": ("modifier", N_("adjective")),
        "ADP": ("function", N_("preposition or postposition")),
        "ADV": ("modifier", N_("adverb")),
        "AUX": ("verb", N_("auxiliary verb")),
        "CCONJ": ("function", N_("coordinating conjunction")),
        "DET": ("determiner", N_("determiner")),
        "INTJ": ("other", N_("interjection")),
        "NOUN": ("noun", N_("noun")),
        "NUM": ("number", N_("number")),
        "PART": ("function", N_("particle")),
        "PRON": ("determiner", N_("pronoun")),
        "PROPN": ("noun", N_("proper noun")),
        "PUNCT": ("other", N_("punctuation")),
        "SCONJ": ("function", N_("subordinating conjunction")),
        "SYM": ("other", N_("symbol")),
        "VERB": ("verb", N_("verb")),
        "X": ("other", N_("other")),
        "CC": ("function", N_("coordinating conjunction")),
        "CD": ("number", N_("number")),
        "DT": ("determiner", N_("determiner")),
        "EX": ("determiner", N_("existential “there”")),
        "FW": ("other", N_("foreign word")),
        "IN": ("function", N_("preposition or subordinator")),
        "JJ": ("modifier", N_("adjective")),
        "JJR": ("modifier", N_("adjective, comparative")),
        "JJS": ("modifier", N_("adjective, superlative")),
        "LS": ("number", N_("list marker")),
        "MD": ("verb", N_("modal verb")),
        "NN": ("noun", N_("noun, singular or mass")),
        "NNP": ("noun", N_("proper noun, singular")),
        "NNPS": ("noun", N_("proper noun, plural")),
        "NNS": ("noun", N_("noun, plural")),
        "PDT": ("determiner", N_("predeterminer")),
        "POS": ("function", N_("possessive ending")),
        "PRP": ("determiner", N_("personal pronoun")),
        "PRP$": ("determiner", N_("possessive pronoun")),
        "RB": ("modifier", N_("adverb")),
        "RBR": ("modifier", N_("adverb, comparative")),
        "RBS": ("modifier", N_("adverb, superlative")),
        "RP": ("function", N_("particle")),
        "TO": ("function", N_("“to” before a verb")),
        "UH": ("other", N_("interjection")),
        "VB": ("verb", N_("verb, base form")),
        "VBD": ("verb", N_("verb, past tense")),
        "VBG": ("verb", N_("verb, -ing form")),
        "VBN": ("verb", N_("verb, past participle")),
        "VBP": ("verb", N_("verb, present")),
        "VBZ": ("verb", N_("verb, third person singular")),
        "WDT": ("determiner", N_("wh-determiner")),
        "WP": ("determiner", N_("wh-pronoun")),
        "WP$": ("determiner", N_("possessive wh-pronoun")),
        "WRB": ("modifier", N_("wh-adverb")),
        "ADD": ("other", N_("web or e-mail address")),
        "AFX": ("other", N_("affix")),
        "GW": ("other", N_("part of a split word")),
        "HYPH": ("other", N_("hyphen")),
        "NFP": ("other", N_("decorative punctuation")),
        "XX": ("other", N_("unknown")),
        "-LRB-": ("other", N_("opening bracket")),
        "-RRB-": ("other", N_("closing bracket")),
        "$": ("other", N_("currency sign")),
        "#": ("other", N_("number sign")),
        "``": ("other", N_("opening quotation mark")),
        "''": ("other", N_("closing quotation mark")),
        ",": ("other", N_("comma")),
        ".": ("other", N_("end of a sentence")),
        ":": ("other", N_("colon or dash")),
    }
)
_FAMILIES = tuple(dict.fromkeys(family for family, _meaning in _FAMILY_AND_MEANING_BY_TAG.values()))
_CUSTOM_TAG_FAMILY = "own"  # for a tag that a project adds to a standard tag set

# By tag, a dictionary with the keys "family" and "meaning". The browser receives it as JSON.
type TagGuide = dict[str, dict[str, str]]


def get_tag_guide(task: Task) -> TagGuide:
    """Return the guide to the standard tags of `task`, in the current language."""
    guide = {}
    for tag in task.standard_tags:
        family, meaning = _FAMILY_AND_MEANING_BY_TAG[tag]
        guide[tag] = {"family": family, "meaning": _(meaning)}
    return guide


def get_project_guide(project: Project) -> TagGuide:
    """Return the guide to the standard and custom tags of `project`, and to `NO_TAG`."""
    if project.tag_set == "own":
        # Custom tags have no known family, so they cycle through the families' colors.
        guide = {
            tag: {"family": _FAMILIES[index % len(_FAMILIES)], "meaning": meaning}
            for index, (tag, meaning) in enumerate(project.tags.items())
        }
    else:
        guide = get_tag_guide(get_task(project.conllu_column))
        for tag, meaning in project.tags.items():
            family = guide[tag]["family"] if tag in guide else _CUSTOM_TAG_FAMILY
            guide[tag] = {"family": family, "meaning": meaning}
    guide[NO_TAG] = {"family": "other", "meaning": _("no tag")}
    return guide
