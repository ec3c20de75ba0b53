import json

import numpy as np
import pytest

import seqcore
from seqcore import InputError
from seqcore.models.serialization import compute_fingerprint, pack_model, unpack_model
from tests.support.bulk import write_file
from tests.support.faults import read_tree


@pytest.fixture
def release_models(inputs):
    """The directory of the models that release 0.1 saved."""
    return inputs.parent / "releases" / "0.1" / "models"


@pytest.fixture
def model_directory(release_models, tmp_path):
    seqcore.save(seqcore.load(release_models / "perceptron-seg"), tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("perceptron-seg", "edac10c47de261376f3ff05fd615b0bd922bec1afc5249ead73effd6b2084878"),
        ("pipeline", "7122d2eeefcf5799daec2d388d82de0f99ada333a8bea7674c33a1e50bd6af97"),
    ],
)
def test_fingerprint_equals_that_of_release_0_1(release_models, name, expected):
    """Projects store fingerprints, so a new value would make their base models look changed."""
    assert compute_fingerprint(seqcore.load(release_models / name)) == expected


@pytest.mark.parametrize("name", ["perceptron-seg", "pipeline"])
def test_pack_and_unpack_preserve_predictions(release_models, name):
    model = seqcore.load(release_models / name)
    text = "小林在图书馆看书。"
    assert unpack_model(pack_model(model)).analyze(text) == model.analyze(text)


def test_damaged_weights_raise_input_error(model_directory):
    (model_directory / "weights.safetensors").write_bytes(b"not weights")
    with pytest.raises(InputError, match="damaged"):
        seqcore.load(model_directory)


def test_newer_format_version_raises_input_error(model_directory):
    path = model_directory / "model.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"format": 99}))
    with pytest.raises(InputError, match="newer seqlab"):
        seqcore.load(model_directory)


def test_save_does_not_replace_a_directory_with_other_files(model_directory):
    model = seqcore.load(model_directory)
    (model_directory / "notes.txt").write_text("notes")
    with pytest.raises(InputError, match=r"'notes\.txt' is not a model file"):
        seqcore.save(model, model_directory)
    assert (model_directory / "notes.txt").exists()


@pytest.mark.parametrize("name", [".DS_Store", "Thumbs.db", ".git/HEAD", "tmpab3_9xyz/model.json"])
def test_system_files_and_leftovers_do_not_block_a_save(model_directory, release_models, name):
    path = write_file(model_directory / name, "content")
    seqcore.save(seqcore.load(release_models / "hmm-seg"), model_directory)
    assert seqcore.load(model_directory).metadata.algorithm == "hmm"
    assert path.read_text() == "content"
    assert not (model_directory / "words.json").exists()


def test_a_model_with_infinite_weights_is_not_saved(model_directory):
    expected_files = read_tree(model_directory)
    model = seqcore.load(model_directory)
    model.sequence_model.state_features.table.weights[20, 0] = np.inf
    with pytest.raises(InputError, match=r"cannot save .* 'state.values', got inf"):
        seqcore.save(model, model_directory)
    assert read_tree(model_directory) == expected_files


@pytest.mark.parametrize("algorithm", ["perceptron", "crf", "hmm", "word-beam"])
def test_a_word_of_100_000_characters_gives_a_usable_model(algorithm, inputs, tmp_path):
    gold = seqcore.read(inputs / "tagged.conllu")
    long_sentence = seqcore.Sentence.from_words(["哈" * 100_000, "了"])
    model = seqcore.train(algorithm, "seg", [*gold * 8, long_sentence], gold)
    seqcore.save(model, tmp_path)
    [sentence] = seqcore.load(tmp_path).analyze(gold[0].text, confidence=True)
    assert sentence.words[:3] == ["小林", "在", "图书馆"]
    assert all(0 < token.confidence <= 1 for token in sentence.tokens)


def test_a_sentence_of_100_000_characters_gives_moderate_weights():
    sentence = seqcore.Sentence.from_words(["哈哈哈哈"] * 25_000)
    options = seqcore.Options(settings={"epochs": 1})
    model = seqcore.train("perceptron", "seg", [sentence], options=options)
    assert 0 < np.abs(model.sequence_model.state_features.table.weights).max() < 1000
