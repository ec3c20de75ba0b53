"""Measure the size of a learner's state, which each model version stores, with many tags.

python -m benchmarks.state_size CORPORA
"""

import argparse
import os
from pathlib import Path

import seqcore
from benchmarks.support.corpora import read_split
from benchmarks.support.measurement import read_megabytes
from benchmarks.support.tables import print_header, print_row
from seqcore.models.blank import blank_segmenter, blank_tagger
from seqcore.models.pipeline import Pipeline

MAX_STATE_MEGABYTES = 10


def add_features_to_tags(sentence):
    """Return `sentence` with tags that combine its CoNLL-U columns UPOS and FEATS."""
    rows = [line.split("\t") for line in sentence.conllu]
    tags = [f"{row[3]}+{row[5]}" for row in rows if row[0].isdigit()]
    tokens = [token._replace(tag=tag) for token, tag in zip(sentence.tokens, tags, strict=True)]
    return seqcore.Sentence(sentence.text, tokens, sentence.start)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    arguments = parser.parse_args()
    sentences = list(map(add_features_to_tags, read_split(arguments.corpora, "en_ewt", "dev")))
    tag_count = len({tag for sentence in sentences for tag in sentence.tags})
    learner = seqcore.Learner(Pipeline(blank_segmenter("words"), blank_tagger("xpos", spaced=True)))
    learner.fit(sentences)
    state_megabytes = len(learner.state()) / 1e6
    print_header("corpus", "sentences", "tags", "state, MB", "peak memory, MB")
    peak_megabytes = read_megabytes(os.getpid())
    print_row("en_ewt", len(sentences), tag_count, f"{state_megabytes:.1f}", round(peak_megabytes))
    assert state_megabytes < MAX_STATE_MEGABYTES


if __name__ == "__main__":
    main()
