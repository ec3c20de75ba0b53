"""Generate inputs of any size."""

import importlib.metadata
import random

import numpy as np

from seqcore import Sentence

_REPLACEMENT_RATE = 0.1
_WORDS_PER_BATCH = 1_000_000
_BYTES_PER_WORD = 5  # about, in UTF-8
# The text after a word, with its probability: clauses have about 7 words, sentences 20, lines 70.
_SEPARATOR_PROBABILITIES = {
    "": 0.85,
    "，": 0.08,
    "、": 0.015,
    "。": 0.032,
    "？": 0.002,
    "！”": 0.002,
    "：“": 0.002,
    "。\n": 0.014,
    "2019年": 0.001,
    "3.5%": 0.001,
    " GDP ": 0.001,
}


def iter_noisy_copies(sentences, copy_count):
    """Yield copies of `sentences` with random words replaced, so that each has new features."""
    generator = random.Random(0)
    all_tokens = [token for sentence in sentences for token in sentence.tokens]
    for sentence in sentences * copy_count:
        tokens = [
            generator.choice(all_tokens) if generator.random() < _REPLACEMENT_RATE else token
            for token in sentence.tokens
        ]
        yield Sentence.from_words([token.text for token in tokens], [token.tag for token in tokens])


def write_chinese_text(path, byte_count, seed=0):
    """Write about `byte_count` bytes of words sampled by their frequency in jieba's word list.

    No passage is repeated, so a cache of results cannot help any system.
    """
    dictionary_path = importlib.metadata.distribution("jieba").locate_file("jieba/dict.txt")
    fields = dictionary_path.read_text(encoding="utf-8").split()
    words = np.array(fields[::3], object)
    frequencies = np.array(fields[1::3], float)
    separators = np.array(list(_SEPARATOR_PROBABILITIES), object)
    separator_probabilities = list(_SEPARATOR_PROBABILITIES.values())
    generator = np.random.default_rng(seed)
    with path.open("wb") as file:
        while file.tell() < byte_count:
            word_count = min(_WORDS_PER_BATCH, (byte_count - file.tell()) // _BYTES_PER_WORD + 1)
            sample = np.empty((word_count, 2), object)
            sample[:, 0] = generator.choice(words, word_count, p=frequencies / frequencies.sum())
            sample[:, 1] = generator.choice(separators, word_count, p=separator_probabilities)
            file.write(("".join(sample.ravel().tolist()) + "。\n").encode())
    return path
