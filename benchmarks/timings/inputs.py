"""Inputs of any size, made from learners' essays (UD Chinese-CFL). Nothing was tuned on them."""

import functools
import itertools
import random
from typing import NamedTuple

from benchmarks.formats import write_file
from benchmarks.support.corpora import read_split
from benchmarks.support.synthetic_data import iter_noisy_copies
from seqcore.text.annotations import to_annotation, to_sentence, to_token_spans

LISTED_WORD_COUNT = 10_000
SENTENCES_PER_FILE = 10
STUDENT_ERROR_RATE = 0.1


class Sizes(NamedTuple):
    small: int
    typical: int
    unit: str = "sentences"

    @property
    def counts(self):
        return self.small, self.typical, 10 * self.typical

    def __str__(self):
        return f"{self.small:,} and {self.typical:,} {self.unit}"


TEXT_SIZES = Sizes(1, 10_000)
CORPUS_SIZES = Sizes(20, 1000)
SMALL_CORPUS_SIZES = Sizes(20, 100)
SENTENCE_LENGTHS = Sizes(2, 20, "characters")
CLASS_SIZES = Sizes(3, 60, "students")


class Inputs:
    def __init__(self, corpora_directory, work_directory):
        self.essays = read_split(corpora_directory, "zh_cfl", "test")
        self.work_directory = work_directory
        self.get_gold = functools.cache(self._generate_gold)

    def _generate_gold(self, sentence_count):
        copies = iter_noisy_copies(self.essays, sentence_count // len(self.essays) + 1)
        return list(itertools.islice(copies, sentence_count))

    def get_texts(self, sentence_count):
        return [sentence.text for sentence in self.get_gold(sentence_count)]

    def get_sentence(self, length):
        """Return one sentence of `length` characters."""
        letters = "".join(filter(str.isalpha, "".join(self.get_texts(40))))
        return letters[length : 2 * length]

    def write_file(self, sentence_count, format="conllu"):
        path = self.work_directory / f"{sentence_count}.{format}"
        if not path.exists():
            write_file(path, self.get_gold(sentence_count), format)
        return path

    def write_colleague_file(self, sentence_count):
        """Return a CoNLL-U file with other annotations of the sentences of `write_file`."""
        path = self.work_directory / f"{sentence_count}-colleague.conllu"
        if not path.exists():
            gold = self.get_gold(sentence_count)
            sentences = [to_sentence(item.text, simulate_annotation(item, 0)) for item in gold]
            write_file(path, sentences, "conllu")
        return path

    def get_user_words(self, word_count):
        return [text[:6] for text in self.get_texts(word_count)]

    def write_word_list(self):
        path = self.work_directory / "words.txt"
        words = filter(str.isalpha, self.get_user_words(LISTED_WORD_COUNT))
        path.write_text("\n".join(words), "utf-8")
        return path

    def write_directory(self, file_count):
        directory = self.work_directory / f"{file_count}-files"
        directory.mkdir(exist_ok=True)
        texts = self.get_texts(SENTENCES_PER_FILE * file_count)
        for index, batch in enumerate(itertools.batched(texts, SENTENCES_PER_FILE, strict=True)):
            (directory / f"{index}.txt").write_text("\n".join(batch), "utf-8")
        return directory


def simulate_annotation(sentence, student_id):
    """Return the gold annotation with random words merged and random tags changed."""
    generator = random.Random(f"{student_id} {sentence.text}")
    words = []
    for start, end, tag, *_ in to_annotation(sentence):
        if words and generator.random() < STUDENT_ERROR_RATE:
            start = words.pop()[0]
        if generator.random() < STUDENT_ERROR_RATE:
            tag = "NOUN"
        words.append((start, end, tag))
    return to_token_spans(words)
