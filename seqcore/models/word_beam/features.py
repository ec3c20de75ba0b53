"""Zhang and Clark's (2007) 14 feature templates, which refer to whole words.

The 13 pairs in `TEMPLATES` fire when a word is completed. The last template fires when a
character is appended to a word. Throughout this package, a word covers the positions from `start`
to `stop`, and the word before it covers those from `previous_start` to `start`. For the first word
of a sentence, `previous_start` equals `start`.
"""

import numpy as np

from seqcore.features.hashing import mix_hash
from seqcore.runtime.arrays import Codes, Offsets
from seqcore.runtime.jit import inline, kernel, signed

ATTRIBUTES = (
    "none",
    "word",
    "first",
    "last",
    "length",
    "single",
    "next_char",
    "previous_word",
    "previous_first",
    "previous_last",
    "previous_length",
)
# A template's index seeds its hash, so stored models depend on this order.
TEMPLATES = (
    "word none",
    "previous_word word",
    "single none",
    "first length",
    "last length",
    "last next_char",
    "first last",
    "word next_char",
    "previous_last word",
    "first next_char",  # the first characters of two consecutive words
    "previous_last last",
    "previous_word length",
    "previous_length word",
)
WORD_TEMPLATE_COUNT = len(TEMPLATES)  # also the index of the template for a bigram inside a word
_ATTRIBUTE_PAIRS = np.array(
    [[ATTRIBUTES.index(name) for name in template.split()] for template in TEMPLATES]
)
_MAX_LENGTH = 16  # longer words have the length attribute of this length
_HASH_BASE = 0x01000193
_HASH_MASK = 0xFFFFFFFF

# The columns of the table that `build_hash_prefixes` returns.
_CHARACTER = 0
_PREFIX_HASH = 1
_BASE_POWER = 2


@kernel
def build_hash_prefixes(characters: Codes) -> Offsets:
    """Return the table from which any word's rolling hash is computed in constant time.

    Its shape is (positions + 1, 3). Row t has character t, the hash of the `characters` before
    it, and the base to the power of t.
    """
    prefixes = np.zeros((len(characters) + 1, 3), np.int64)
    prefixes[0, _BASE_POWER] = 1
    for t in range(len(characters)):
        prefixes[t, _CHARACTER] = characters[t]
        prefix_hash = prefixes[t, _PREFIX_HASH] * _HASH_BASE + mix_hash(1, characters[t])
        prefixes[t + 1, _PREFIX_HASH] = prefix_hash & _HASH_MASK
        prefixes[t + 1, _BASE_POWER] = (prefixes[t, _BASE_POWER] * _HASH_BASE) & _HASH_MASK
    return prefixes


@inline
def _hash_word(prefixes: Offsets, start: int, stop: int) -> int:
    shifted_prefix = prefixes[start, _PREFIX_HASH] * prefixes[stop - start, _BASE_POWER]
    return signed(prefixes[stop, _PREFIX_HASH] - shifted_prefix) & _HASH_MASK


@inline
def fill_word_keys(
    prefixes: Offsets, previous_start: int, start: int, stop: int, keys: Codes
) -> None:
    """Write to `keys` the key of each template, for the word from `start` to `stop`."""
    word_hash = _hash_word(prefixes, start, stop)
    length = stop - start
    has_previous = previous_start < start
    # In the order of `ATTRIBUTES`. Multiplying by a condition avoids an unpredictable branch.
    values = (
        0,
        word_hash,
        prefixes[start, _CHARACTER],
        prefixes[stop - 1, _CHARACTER],
        min(length, _MAX_LENGTH),
        word_hash * (length == 1),
        prefixes[stop, _CHARACTER],
        _hash_word(prefixes, previous_start, start),
        prefixes[previous_start, _CHARACTER] * has_previous,
        prefixes[start - 1, _CHARACTER] * has_previous,
        min(start - previous_start, _MAX_LENGTH),
    )
    for k in range(WORD_TEMPLATE_COUNT):
        first_value = values[_ATTRIBUTE_PAIRS[k, 0]]
        second_value = values[_ATTRIBUTE_PAIRS[k, 1]]
        keys[k] = mix_hash(mix_hash(mix_hash(k + 1, 0), first_value), second_value)


@inline
def hash_inner_bigram(prefixes: Offsets, t: int) -> int:
    """Return the key of the feature that fires when character `t` is appended to a word."""
    seed = mix_hash(WORD_TEMPLATE_COUNT + 1, 0)
    return mix_hash(mix_hash(seed, prefixes[t - 1, _CHARACTER]), prefixes[t, _CHARACTER])


def describe_word_features(text: str, previous_start: int, start: int, stop: int) -> list[str]:
    """Return a readable name for each key that `fill_word_keys` writes for a word of `text`.

    >>> describe_word_features("研究生命", 0, 2, 4)[:2]
    ['word=生命', 'previous_word+word=研究|生命']
    """
    word = text[start:stop]
    previous_word = text[previous_start:start]
    values = {
        "word": word,
        "first": word[0],
        "last": word[-1],
        "length": str(min(stop - start, _MAX_LENGTH)),
        "single": word if stop - start == 1 else "no",
        "next_char": text[stop : stop + 1] or "</s>",
        "previous_word": previous_word or "<s>",
        "previous_first": previous_word[:1] or "<s>",
        "previous_last": previous_word[-1:] or "<s>",
        "previous_length": str(min(start - previous_start, _MAX_LENGTH)),
    }
    descriptions = []
    for template in TEMPLATES:
        names = [name for name in template.split() if name in values]
        descriptions.append("+".join(names) + "=" + "|".join(values[name] for name in names))
    return descriptions
