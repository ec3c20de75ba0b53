"""The features that CRFsuite is trained with. The first letter of a feature names its template."""

import re
import unicodedata

AFFIX_LENGTHS = (1, 2, 3, 4)


def pad_sequence(values, start_symbol="<s>", end_symbol="</s>"):
    return [start_symbol, start_symbol, *values, end_symbol, end_symbol]


def extract_character_features(text):
    chars = pad_sequence(text)
    categories = [unicodedata.category(char) + ("N" if char.isnumeric() else "") for char in text]
    types = pad_sequence(categories, "", "")
    return [
        [
            f"a{chars[i - 2]}",
            f"b{chars[i - 1]}",
            f"c{chars[i]}",
            f"d{chars[i + 1]}",
            f"e{chars[i + 2]}",
            f"f{chars[i - 2]}{chars[i - 1]}",
            f"g{chars[i - 1]}{chars[i]}",
            f"h{chars[i]}{chars[i + 1]}",
            f"i{chars[i + 1]}{chars[i + 2]}",
            f"j{chars[i - 1]}{chars[i + 1]}",
            f"k{types[i - 1]}{types[i]}{types[i + 1]}",
        ]
        for i in range(2, len(text) + 2)
    ]


def get_shape(word):
    """Return the runs of character types in `word`, such as "Xx" for "Janet"."""
    symbols = []
    for char in word:
        if char.isupper():
            symbols.append("X")
        elif char.isalpha():
            symbols.append("x")
        elif char.isdigit():
            symbols.append("d")
        else:
            symbols.append(char)
    return re.sub(r"(.)\1+", r"\1", "".join(symbols))


def extract_word_features(words):
    lower = pad_sequence(map(str.lower, words))
    shapes = pad_sequence(map(get_shape, words), "", "")
    return [
        [
            "bias",
            f"F{word}",
            f"a{lower[i - 2]}",
            f"b{lower[i - 1]}",
            f"c{lower[i]}",
            f"d{lower[i + 1]}",
            f"e{lower[i + 2]}",
            f"f{lower[i - 1]} {lower[i]}",
            f"g{lower[i]} {lower[i + 1]}",
            f"h{shapes[i - 1]}",
            f"i{shapes[i]}",
            f"j{shapes[i + 1]}",
            f"k{lower[i - 1][-3:]}",
            f"l{lower[i + 1][-3:]}",
            f"n{len(word)}",
            *(f"p{length}{lower[i][:length]}" for length in AFFIX_LENGTHS),
            *(f"s{length}{lower[i][-length:]}" for length in AFFIX_LENGTHS),
        ]
        for i, word in enumerate(words, 2)
    ]
