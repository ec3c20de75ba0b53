import gzip

import numpy as np
import pytest

import seqcore
from seqcore import InputError
from seqcore.formats.vectors import read_vectors
from seqcore.neural.vocabulary import UNKNOWN_ID, parse_embedding_sizes
from tests.support.networks import compute_emissions


def test_pretrained_vectors_distinguish_unseen_words_and_are_saved(train_tagger, tmp_path):
    # "Twin" precedes "twin", so its vector applies to both and equals that of "same".
    text = "4 2\r\n在 1 0\r\nTwin 0 1\r\n\r\ntwin 9 9\r\nsame 0 1 \r\nother -1 -1\r\n"
    path = tmp_path / "vectors.txt.gz"
    path.write_bytes(gzip.compress(text.encode("utf-8-sig")))
    seqcore.save(train_tagger("gru", vectors=str(path), inputs="word:4"), tmp_path / "model")
    path.unlink()
    model = seqcore.load(tmp_path / "model")
    emissions = compute_emissions(model, ["twin"])
    assert np.array_equal(emissions, compute_emissions(model, ["same"]))
    assert not np.allclose(emissions, compute_emissions(model, ["other"]))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a 1 2\nb 1\n", "line 2: expected a word, then 2"),
        (b"1 2\na \xff\x00", "not binary"),
        (b"", "none"),
    ],
)
def test_an_invalid_vector_file_raises_input_error(tmp_path, content, message):
    path = tmp_path / "vectors.txt"
    path.write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_vectors(path)


@pytest.mark.parametrize("setting", ["word", ":8", "word:0", "word:1001", "word:8 shape:x"])
def test_an_invalid_inputs_setting_raises_input_error(setting):
    with pytest.raises(InputError, match=f"expected inputs such as .*, got '{setting}'"):
        parse_embedding_sizes(setting)


@pytest.mark.parametrize(("min_count", "is_shared"), [(4, False), (5, True)])
def test_words_below_min_count_share_the_unknown_embedding(train_tagger, min_count, is_shared):
    model = train_tagger("gru", inputs="word:4", min_count=min_count)  # 小林 occurs 4 times
    emissions = compute_emissions(model, ["小林"])
    assert np.array_equal(emissions, compute_emissions(model, ["unseen"])) == is_shared


def test_an_id_outside_its_templates_table_is_unknown(train_tagger):
    model = train_tagger("bilstm-crf", inputs="word:4 shape:4")
    neural_model = model.sequence_model
    word_id_count, shape_id_count = neural_model.network.list_table_sizes()
    assert shape_id_count < word_id_count
    # After a hash collision, a shape can have the id of a word.
    neural_model.network.vocabulary.learned.ids[:] = word_id_count - 1
    sentences = neural_model.encode_sentences(model.make_batch([["小林"]]))
    assert sentences.ids.tolist() == [[word_id_count - 1, UNKNOWN_ID]]
