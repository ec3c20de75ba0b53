"""The mechanism that defines each preset."""

import numpy as np
import pytest
import torch

from seqcore import Decoding
from seqcore.models.registry import ALGORITHMS, get_algorithm
from seqcore.neural import losses
from seqcore.neural.encoders import CELL_CLASSES
from tests.support.networks import WORDS, compute_emissions, create_network_inputs

NEURAL_ALGORITHMS = [name for name in ALGORITHMS if get_algorithm(name).is_neural]


def find_parameters_with_gradients(model, *, include_auxiliary_losses=True):
    """Return the names of the parameters that get a nonzero gradient from the loss on `WORDS`."""
    network = model.sequence_model.network
    network_inputs = create_network_inputs(model, WORDS)
    network.zero_grad()
    outputs = network(network.embed_inputs(network_inputs), network_inputs)
    if not include_auxiliary_losses:
        outputs = outputs._replace(auxiliary_emissions=[])
    gold = np.zeros(len(WORDS), np.int32)
    transition_mask = torch.zeros_like(network.transitions)
    losses.compute_loss(network, outputs, network_inputs, gold, transition_mask).backward()
    return {
        name
        for name, parameter in network.named_parameters()
        if parameter.grad is not None and parameter.grad.any()
    }


@pytest.mark.parametrize("algorithm", NEURAL_ALGORITHMS)
def test_emissions_do_not_depend_on_padding_or_other_sentences(train_tagger, algorithm):
    model = train_tagger(algorithm)
    short_sentence = ["下雨", "了"]
    batch = model.make_batch([[*WORDS, "一个很长很长的词"], short_sentence])
    batched_emissions = model.build_lattice(batch).emissions[-2:]
    assert batched_emissions == pytest.approx(compute_emissions(model, short_sentence), abs=1e-5)


@pytest.mark.parametrize("char_encoder", ["cnn", "lstm", "gru"])
@pytest.mark.parametrize(
    ("encoder", "output"), [("lstm", "softmax"), ("gru", "crf"), ("cnn", "crf")]
)
def test_ncrfpp_combines_any_modules_and_decodes_nbest(train_tagger, char_encoder, encoder, output):
    model = train_tagger("ncrfpp", chars=char_encoder, encoder=encoder, output=output)
    module_classes = {type(module) for module in model.sequence_model.network.modules()}
    assert CELL_CLASSES.get(char_encoder, torch.nn.Conv1d) in module_classes
    assert CELL_CLASSES.get(encoder, torch.nn.Conv1d) in module_classes
    decoding = Decoding(model, WORDS)
    assert decoding.lattice.transitions.any() == (output == "crf")
    assert len({tuple(path) for path, _probability in decoding.nbest(4)}) == 4
    # Both words are unknown, so only their characters distinguish them.
    assert not np.allclose(compute_emissions(model, ["林小"]), compute_emissions(model, ["馆图"]))


def test_bilstm_crf_is_bidirectional_and_trains_transitions(train_tagger):
    model = train_tagger("bilstm-crf")
    emissions = compute_emissions(model, WORDS)
    assert not np.allclose(emissions[0], compute_emissions(model, [*WORDS[:-1], "在"])[0])
    assert not np.allclose(emissions[-1], compute_emissions(model, ["在", *WORDS[1:]])[-1])
    assert "transitions" in find_parameters_with_gradients(model)


def test_plank_has_a_frequency_loss_and_input_noise(train_tagger):
    model = train_tagger("plank")
    assert "frequency_head.weight" in find_parameters_with_gradients(model)
    network = model.sequence_model.network
    network_inputs = create_network_inputs(model, WORDS)
    torch.manual_seed(0)
    noisy_embeddings = network.train().embed_inputs(network_inputs)
    noise = noisy_embeddings - network.eval().embed_inputs(network_inputs)
    assert noise.std().item() == pytest.approx(0.2, abs=0.03)


def test_feedforward_emissions_depend_only_on_the_window(train_tagger):
    model = train_tagger("feedforward")
    is_changed = compute_emissions(model, WORDS) != compute_emissions(model, ["在", *WORDS[1:]])
    assert is_changed.any(axis=1).tolist() == [True] * 3 + [False] * 4


def test_lstm_cnn_crf_transitions_depend_on_the_text(train_tagger):
    model = train_tagger("lstm-cnn-crf")
    transitions = Decoding(model, WORDS).lattice.transitions
    assert not np.allclose(transitions[1], transitions[2])
    expected_names = {"pair_head.weight", "char_encoder.convolution.weight"}
    assert expected_names <= find_parameters_with_gradients(model)


def test_adversarial_perturbation_has_the_stated_norm_and_raises_the_loss(
    train_tagger, monkeypatch
):
    model = train_tagger("adversarial")
    network = model.sequence_model.network
    network_inputs = create_network_inputs(model, WORDS, WORDS[:3])
    recorded_embeddings = []
    recorded_losses = []
    compute_loss = losses.compute_loss

    def record_embeddings(_module, arguments):
        recorded_embeddings.append(arguments[0].detach())

    def record_loss(*arguments):
        loss = compute_loss(*arguments)
        recorded_losses.append(loss.item())
        return loss

    network.register_forward_pre_hook(record_embeddings)
    monkeypatch.setattr(losses, "compute_loss", record_loss)
    lengths = np.array([len(WORDS), 3])
    gold = np.zeros(lengths.sum(), np.int32)
    transition_mask = torch.zeros_like(network.transitions)
    losses.accumulate_gradients(network, network_inputs, gold, transition_mask, scale=1)

    embeddings, perturbed_embeddings = recorded_embeddings
    norms = (perturbed_embeddings - embeddings).flatten(1).norm(dim=1)
    expected_norms = 0.05 * np.sqrt(lengths * embeddings.shape[-1])
    assert norms.tolist() == pytest.approx(expected_norms, rel=1e-4)
    loss, perturbed_loss = recorded_losses
    assert perturbed_loss > loss


def test_adversarial_embeddings_are_standardized(train_tagger):
    network = train_tagger("adversarial").sequence_model.network
    frequencies = network.id_counts[0] / network.id_counts[0].sum()
    table = network.compute_embedding_tables()[0].detach()
    assert (frequencies @ table).numpy() == pytest.approx(0, abs=1e-4)
    assert (frequencies @ table.square()).numpy() == pytest.approx(1, abs=1e-3)


def test_meta_bilstm_trains_its_lower_encoders_only_by_auxiliary_losses(train_tagger):
    model = train_tagger("meta-bilstm")
    names = find_parameters_with_gradients(model, include_auxiliary_losses=False)
    assert {name.partition(".cells")[0] for name in names} == {
        "meta_network.encoder",
        "emission_head.weight",
        "emission_head.bias",
    }
    lower_names = {"encoder.cells.0.weight_ih_l0", "meta_network.char_encoder.embedding.weight"}
    assert lower_names <= find_parameters_with_gradients(model)


def test_meta_bilstm_encodes_characters_across_word_boundaries(train_tagger):
    char_encoder = train_tagger("meta-bilstm").sequence_model.network.meta_network.char_encoder
    vector_without_context = char_encoder([WORDS[-1:]])[-1]
    vector_with_context = char_encoder([WORDS])[-1]
    assert not torch.allclose(vector_without_context, vector_with_context)
