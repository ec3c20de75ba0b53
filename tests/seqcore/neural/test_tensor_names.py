"""Stored models keep the tensor names of release 0.1, whatever the attributes are called."""

import re

import numpy as np
import pytest

import seqcore
from seqcore.neural.tensor_names import to_stored_name
from tests.support.networks import WORDS, compute_emissions

COMMON_NAMES = {"embeddings", "counts", "emit", "links"}
META_NAMES = {
    "meta.spelling.embedding",
    "meta.spelling.reader.cells",
    "meta.spelling.merge",
    "meta.guessers",
}


def get_stored_module_names(model):
    """Return the stored names of the network's tensors, up to where torch's own names begin."""
    names = [name for name in model.sequence_model.to_tensors() if name.startswith("network.")]
    torch_suffix = re.compile(r"\.(\d|weight|bias).*|(?<=transformer\.encoder)\..*")
    return {torch_suffix.sub("", name.removeprefix("network.")) for name in names}


@pytest.mark.parametrize(
    ("algorithm", "settings", "expected_names"),
    [
        ("lstm-cnn-crf", {}, {"spelling.embedding", "spelling.filters", "encoder.cells", "pair"}),
        (
            "plank",
            {"encoder": "none"},
            {"spelling.embedding", "spelling.reader.cells", "frequency"},
        ),
        ("meta-bilstm", {}, META_NAMES | {"encoder.cells", "meta.encoder.cells"}),
        ("meta-bilstm", {"encoder": "cnn"}, META_NAMES | {"encoder.layers", "meta.encoder.layers"}),
        ("transformer", {"inputs": "word:2"}, {"transformer.encoder"}),
    ],
)
def test_modules_are_stored_under_their_declared_names(
    train_tagger, tmp_path, algorithm, settings, expected_names
):
    model = train_tagger(algorithm, **settings)
    assert get_stored_module_names(model) == COMMON_NAMES | expected_names
    seqcore.save(model, tmp_path / "model")
    loaded_model = seqcore.load(tmp_path / "model")
    np.testing.assert_equal(compute_emissions(loaded_model, WORDS), compute_emissions(model, WORDS))


def test_pretrained_vectors_are_stored_under_their_declared_name(train_tagger, tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_text("在 1 0\n", encoding="utf-8")
    model = train_tagger("gru", vectors=str(path))
    assert get_stored_module_names(model) == COMMON_NAMES | {"encoder.cells", "vectors"}


def test_an_undeclared_parameter_cannot_be_stored():
    with pytest.raises(KeyError):
        to_stored_name("emission_head_2.weight")
