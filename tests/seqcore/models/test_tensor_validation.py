"""A damaged model raises `InputError`. SEQLAB_FUZZ_COUNT sets the mutations of each model."""

import json
import os
import random
import shutil

import numpy as np
import pytest
import safetensors.numpy

import seqcore
from seqcore import InputError
from seqcore.decode.lattice import NoPathError
from seqcore.models.serialization import pack_model, unpack_model
from tests.support.bulk import write_file
from tests.support.damaged_models import damage_model
from tests.support.releases import RELEASES_DIRECTORY
from tests.support.samples import TINY_SETTINGS

MODELS_DIRECTORY = RELEASES_DIRECTORY / "0.1" / "models"
MUTATION_COUNT = int(os.environ.get("SEQLAB_FUZZ_COUNT", "30"))
WORDS = ["小林", "在", "图书馆", "看", "了", "12", "本", "new", "书", "。"]


def set_first(value):
    def change_tensor(tensor):
        tensor.flat[0] = value
        return tensor

    return change_tensor


@pytest.mark.parametrize(
    ("model_name", "tensor_name", "change_tensor", "expected_message"),
    [
        ("perceptron-upos", "links", lambda tensor: tensor[:2, :2], r"links of shape .* \(2, 2\)"),
        ("crf-seg", "links", lambda tensor: np.zeros((9, 9)), r"\(5, 5\), got \(9, 9\)"),
        ("crf-seg", "links", np.zeros_like, "from -inf to -inf"),
        ("crf-upos", "links", set_first(np.nan), "got nan"),
        ("crf-upos", "links", np.float32, "type float64, got float32"),
        ("crf-upos", "state.keys", np.ones_like, "duplicate keys"),
        ("crf-upos", "state.sizes", set_first(0), "from 1 to 9"),
        ("crf-upos", "state.labels", set_first(200), "got 200"),
        ("crf-upos", "state.values", set_first(np.inf), "got inf"),
        ("hmm-upos", "pair_counts", set_first(-1), "got -1"),
        ("hmm-seg", "clue.values", set_first(-1), "got -1"),
        ("word-beam-seg", "word.lengths", set_first(1), "from 0 to 0"),
        ("bilstm-crf-upos", "learned.numbers", set_first(9999), "got 9999"),
        ("bilstm-crf-upos", "network.emit.bias", set_first(np.nan), "got nan"),
        ("bilstm-crf-upos", "network.links", lambda tensor: tensor[1:], "size mismatch"),
    ],
)
def test_an_invalid_tensor_is_named(
    tmp_path, model_name, tensor_name, change_tensor, expected_message
):
    directory = shutil.copytree(MODELS_DIRECTORY / model_name, tmp_path / "model")
    tensors = safetensors.numpy.load_file(directory / "weights.safetensors")
    tensors[tensor_name] = change_tensor(tensors[tensor_name]).copy()
    safetensors.numpy.save_file(tensors, directory / "weights.safetensors")
    with pytest.raises(InputError, match=f"(?s)damaged.*{expected_message}"):
        seqcore.load(directory)


@pytest.mark.parametrize(
    ("model_name", "fields", "expected_message"),
    [
        ("crf-seg", {"temperature": 0}, "temperature to be a number from 0.01 to 10000, got 0"),
        ("crf-seg", {"temperature": float("nan")}, "temperature to have the type float, got nan"),
        ("crf-seg", {"labels": ["B", "I", "S", "E"]}, "distinct labels for the task seg"),
        ("crf-upos", {"labels": ["NOUN", "VERB"]}, r"links of shape \(3, 3\)"),
        ("crf-upos", {"lexicon": "other.json"}, "lexicon to be one of"),
        ("hmm-seg", {"settings": {"smoothing": 0}}, "smoothing to be a number from"),
        ("hmm-seg", {"settings": {"templates": []}}, "at least one feature template"),
        ("word-beam-seg", {"settings": {"beam": 2.5}}, "beam to be an integer"),
    ],
)
def test_an_invalid_metadata_field_is_named(tmp_path, model_name, fields, expected_message):
    path = shutil.copytree(MODELS_DIRECTORY / model_name, tmp_path / "model") / "model.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | fields))
    with pytest.raises(InputError, match=expected_message):
        seqcore.load(path.parent)


def assert_valid_predictions(model):
    if model.components[0].metadata.task.finds_words:
        [sentence] = model.analyze("".join(WORDS), lines=True, confidence=True)
    else:
        [sentence] = model.retag([seqcore.Sentence.from_words(WORDS)], confidence=True)
    assert "".join(sentence.words) == "".join(WORDS)
    assert all(0 <= token.confidence <= 1 + 1e-6 for token in sentence.tokens)


def assert_damage_is_rejected_or_harmless(source, tmp_path):
    """Some damage to the model `source`, such as another finite weight, gives a valid model."""
    rejected_count = 0
    for seed in range(MUTATION_COUNT):
        directory = shutil.copytree(source, tmp_path / str(seed))
        damage_model(directory, random.Random(f"{source.name} {seed}"))
        try:
            model = seqcore.load(directory)
        except InputError:
            rejected_count += 1
            continue
        try:
            assert_valid_predictions(model)
        except NoPathError:  # a huge finite weight can make every probability underflow
            rejected_count += 1
    assert rejected_count > MUTATION_COUNT / 3


@pytest.mark.parametrize("source", sorted(MODELS_DIRECTORY.iterdir()), ids=lambda path: path.name)
def test_a_released_model_with_random_damage(source, tmp_path):
    assert_damage_is_rejected_or_harmless(source, tmp_path)


@pytest.mark.parametrize("algorithm", ["adversarial", "meta-bilstm", "feedforward", "transformer"])
def test_a_network_with_random_damage(algorithm, inputs, tmp_path, request):
    gold = seqcore.read(inputs / "tagged.conllu")
    vectors_path = write_file(tmp_path / "vectors.txt", "小林 0.1 0.2\n在 0.3 0.4\n")
    settings = TINY_SETTINGS | {"epochs": 1, "vectors": str(vectors_path)}
    if algorithm == "transformer":
        settings["transformer"] = request.getfixturevalue("tiny_encoder")
    model = seqcore.train(algorithm, "upos", gold * 2, options=seqcore.Options(settings=settings))
    seqcore.save(model, tmp_path / algorithm)
    assert_damage_is_rejected_or_harmless(tmp_path / algorithm, tmp_path)


def test_a_learner_with_random_damage(tmp_path):
    """The correction splits a number, so the segmenter also has an exception to its rules."""
    learner = seqcore.Learner(seqcore.load(MODELS_DIRECTORY / "pipeline", words=["图书馆"]))
    for verb in ("看", "读"):
        learner.learn(["小林", verb, "1", "2", "本"], ["PROPN", "VERB", "NUM", "NUM", "NEW"])
    seqcore.save(learner, tmp_path / "learner")
    assert_damage_is_rejected_or_harmless(tmp_path / "learner", tmp_path)


def test_a_damaged_model_archive_is_rejected_or_unchanged():
    model = seqcore.load(MODELS_DIRECTORY / "hmm-seg")
    archive = pack_model(model)
    generator = random.Random(0)
    for _mutation in range(10 * MUTATION_COUNT):
        content = bytearray(archive)
        content[generator.randrange(len(content))] ^= 1 << generator.randrange(8)
        try:
            unpacked = unpack_model(bytes(content))
        except InputError:
            continue
        assert unpacked.segment(WORDS) == model.segment(WORDS)
