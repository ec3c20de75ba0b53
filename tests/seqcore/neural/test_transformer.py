import json

import numpy as np
import pytest
import torch
import transformers

import seqcore
from seqcore.neural.transformer import Transformer
from tests.support.networks import WORDS, compute_emissions


@pytest.fixture
def transformer(tiny_encoder):
    return Transformer.from_pretrained(tiny_encoder, max_layer_count=1).eval()


def test_only_the_requested_layers_are_kept(transformer):
    assert len(transformer.encoder.encoder.layer) == 1


def test_each_word_gets_the_state_of_its_first_subword(transformer):
    ids = transformer.tokenizer.encode("小林在图书馆").ids  # [CLS], six characters, [SEP]
    [subword_states] = transformer.encoder(torch.tensor([ids]))[0]
    torch.testing.assert_close(transformer([["小林", "在", "图书馆"]]), subword_states[[1, 3, 4]])


def test_a_long_sentence_is_encoded_in_overlapping_windows(transformer):
    prefix = [*"在看了本书" * 9, "\u200b"]  # the zero-width space has no subwords
    vectors = transformer([[*prefix, "书"]])
    other_vectors = transformer([[*prefix, "在"]])
    assert len(vectors) == 47
    is_changed = (vectors != other_vectors).any(axis=1)
    assert is_changed[[0, 30, 43, 46]].tolist() == [False, False, True, True]


@pytest.fixture
def modern_encoder(tiny_encoder, tmp_path):
    """The directory of a randomly initialised ModernBERT, which lists the type of each layer."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_encoder)
    tokenizer.save_pretrained(tmp_path / "encoder")
    config = transformers.ModernBertConfig(
        vocab_size=len(tokenizer),
        num_hidden_layers=3,
        num_attention_heads=2,
        hidden_size=16,
        intermediate_size=16,
        pad_token_id=tokenizer.pad_token_id,
    )
    transformers.ModernBertModel(config).save_pretrained(tmp_path / "encoder")
    return str(tmp_path / "encoder")


@pytest.mark.parametrize("layer_count", [1, 2])
def test_a_modernbert_with_fewer_layers_loads(
    modern_encoder, gold_sentences, tmp_path, layer_count
):
    settings = {"transformer": modern_encoder, "transformer_layers": layer_count, "epochs": 1}
    options = seqcore.Options(settings=settings)
    model = seqcore.train("transformer", "upos", gold_sentences, gold_sentences, options)
    seqcore.save(model, tmp_path / "model")
    loaded = seqcore.load(tmp_path / "model")
    assert len(loaded.sequence_model.network.transformer.encoder.layers) == layer_count
    np.testing.assert_equal(compute_emissions(loaded, WORDS), compute_emissions(model, WORDS))


def test_a_stored_modernbert_with_the_types_of_omitted_layers_loads(modern_encoder):
    """Release 0.1 stored such configurations."""
    transformer = Transformer.from_pretrained(modern_encoder, max_layer_count=0)
    architecture = change_configuration(transformer, num_hidden_layers=2)
    assert len(Transformer.from_architecture(architecture, 10**6).encoder.layers) == 2


@pytest.mark.parametrize(
    ("fields", "expected_message"),
    [
        ({"num_hidden_layers": 10**9}, "larger than its stored weights"),
        ({"intermediate_size": 10**9}, "larger than its stored weights"),
        ({"vocab_size": 5}, "index out of range"),
        ({"num_attention_heads": "two"}, "num_attention_heads"),
    ],
)
def test_a_damaged_configuration_is_rejected(transformer, fields, expected_message):
    with pytest.raises(ValueError, match=expected_message):
        Transformer.from_architecture(change_configuration(transformer, **fields), 10**6)


def change_configuration(transformer, **fields):
    """Return the stored architecture of `transformer`, with `fields` in its configuration."""
    config, *other_items = json.loads(transformer.serialize_architecture().tobytes())
    return np.frombuffer(json.dumps([config | fields, *other_items]).encode(), np.uint8)
