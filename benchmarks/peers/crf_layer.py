"""Time the neural CRF layer and pytorch-crf on one batch of 32 sentences of 10 to 30 words."""

import statistics

import numpy as np
import torch
import torchcrf

from benchmarks.support.measurement import time_call
from benchmarks.support.tables import print_header, print_row
from seqcore.decode import Lattice, best_path
from seqcore.models.linear import split_transitions
from seqcore.neural.crf_layer import compute_crf_loss, to_scores

LABEL_COUNTS = (4, 17, 49)
REPEAT_COUNT = 50


def run_backward(loss):
    loss.backward()
    return loss.item()


def copy_transitions(peer):
    """Return the peer layer's transition, start and end scores in seqlab's layout."""
    transitions = torch.zeros(peer.num_tags + 1, peer.num_tags + 1)
    transitions[:-1, :-1] = peer.transitions.detach()
    transitions[-1, :-1] = peer.start_transitions.detach()
    transitions[:-1, -1] = peer.end_transitions.detach()
    return transitions.requires_grad_()


def compare_layers(label_count):
    torch.manual_seed(0)
    lengths = torch.randint(10, 31, (32,))
    peer = torchcrf.CRF(label_count, batch_first=True)
    mask = torch.arange(lengths.max()) < lengths[:, None]
    emissions = torch.randn(*mask.shape, label_count, requires_grad=True)
    tags = torch.randint(label_count, mask.shape)
    transitions = copy_transitions(peer)
    offsets = np.cumsum([0, *lengths.tolist()])

    def compute_seqlab_loss():
        unpadded = emissions[mask]
        gold = tags[mask].int().numpy()
        return run_backward(compute_crf_loss(unpadded, unpadded[:0], transitions, gold, offsets))

    def compute_peer_loss():
        return run_backward(-peer(emissions, tags, mask))

    def decode_with_seqlab():
        lattice_transitions = split_transitions(to_scores(transitions))
        path = best_path(Lattice(to_scores(emissions[mask]), *lattice_transitions, offsets))
        return [labels.tolist() for labels in np.split(path, offsets[1:-1])]

    @torch.no_grad()
    def decode_with_peer():
        return peer.decode(emissions, mask)

    assert np.isclose(compute_seqlab_loss(), compute_peer_loss(), rtol=1e-5)
    assert decode_with_seqlab() == decode_with_peer()
    print_times("loss and gradient", label_count, compute_seqlab_loss, compute_peer_loss)
    print_times("decoding", label_count, decode_with_seqlab, decode_with_peer)


def print_times(operation, label_count, run_seqlab, run_peer):
    seqlab_times = []
    peer_times = []
    for _ in range(REPEAT_COUNT):
        seqlab_times.append(1000 * time_call(run_seqlab))
        peer_times.append(1000 * time_call(run_peer))
    seqlab_time = statistics.median(seqlab_times)
    peer_time = statistics.median(peer_times)
    ratio = peer_time / seqlab_time
    print_row(operation, label_count, f"{seqlab_time:.2f}", f"{peer_time:.2f}", f"{ratio:.1f}")


if __name__ == "__main__":
    print_header("CRF layer", "labels", "seqlab, ms", "pytorch-crf, ms", "ratio")
    for count in LABEL_COUNTS:
        compare_layers(count)
