"""A small substitute for the training corpus of the Chinese starters."""

import pytest

import seqcore
from tests.support.samples import INPUTS

_CORPUS_TAG = "CORPUS"  # no starter has it

# Retraining with a corpus is slow, and its queries are those that the other tests run.
sqlite_only = pytest.mark.parametrize("database_location", ["sqlite"], indirect=True)


def install_corpus(data_directory, monkeypatch):
    """Write the corpus into `data_directory`, make that the default, and return the file's path."""
    monkeypatch.setenv("SEQLAB_DATA", str(data_directory))
    corpus = seqcore.read(INPUTS / "tagged.conllu")
    corpus.append(seqcore.Sentence.from_words(["。"], [_CORPUS_TAG]))
    path = data_directory / "corpora" / "zh_gsdsimp" / "zh_gsdsimp-ud-train.conllu"
    path.parent.mkdir(parents=True)
    path.write_text(seqcore.write(corpus, "conllu"), "utf-8")
    return path


def has_learned_corpus(model):
    """Return whether the base of the project model `model` was trained on the corpus."""
    _segmenter, tagger = model.wait_until_synchronized().learner.components
    return _CORPUS_TAG in tagger.metadata.labels
