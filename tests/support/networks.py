"""Run a trained network on a few words."""

from seqcore import Decoding

WORDS = ["小林", "在", "图书馆", "看", "了", "本", "书"]


def compute_emissions(model, words):
    return Decoding(model, words).lattice.emissions


def create_network_inputs(model, *sentences):
    """Return `sentences`, which are lists of words, as one batch for the network of `model`."""
    encoded_sentences = model.sequence_model.encode_sentences(model.make_batch(sentences))
    bucket = list(range(len(sentences)))
    [(_positions, network_inputs)] = encoded_sentences.iter_batches([bucket], "cpu")
    return network_inputs
