import pytest

import seqcore
from tests.support.samples import INPUTS, TINY_SETTINGS


@pytest.fixture
def gold_sentences():
    return seqcore.read(INPUTS / "tagged.conllu")


@pytest.fixture
def train_tagger(gold_sentences, request):
    """A function that trains a tiny network, for one epoch unless `settings` has more."""

    def train_tagger(algorithm, options=None, **settings):
        options = options or seqcore.Options()
        options.settings = TINY_SETTINGS | {"epochs": 1} | settings
        if algorithm == "transformer":
            options.settings["transformer"] = request.getfixturevalue("tiny_encoder")
        return seqcore.train(algorithm, "upos", gold_sentences * 4, gold_sentences, options)

    return train_tagger
