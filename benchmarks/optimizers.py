"""Compare three optimizers on the CRF's loss and features, by accuracy on GSDSimp's UPOS dev set.

python -m benchmarks.optimizers CORPORA
"""

import functools
import sys
import time
from pathlib import Path

import numpy as np
import torch

import seqcore
from benchmarks.support.corpora import read_split, score_model
from benchmarks.support.tables import print_header, print_row
from seqcore.features.lexicon import jieba_lexicon
from seqcore.models.crf import compute_loss_and_gradient
from seqcore.models.linear import LinearModel
from seqcore.models.tagger import Tagger
from seqcore.models.training_data import TrainingData
from seqcore.models.weighted_features import WeightedFeatures
from seqcore.models.weights import sum_rows
from seqcore.runtime.jit import kernel

PASS_COUNTS = [10, 100]
SGD_INITIAL_RATE = 0.3
LBFGS_L2 = 0.1


@kernel
def add_gradient(parameters, data, order, margin, factor, targets):
    """Add `factor` times each sentence's gradient to `targets`, and return the total loss.

    With `parameters` as the `targets`, this is one epoch of SGD.
    """
    weights, transitions = parameters
    weight_target, transition_target = targets
    all_rows, all_gold, offsets = data
    total_loss = 0.0
    for index in order:
        rows = all_rows[offsets[index] : offsets[index + 1]]
        gold = all_gold[offsets[index] : offsets[index + 1]]
        emissions = sum_rows(weights, rows)
        loss, emission_gradient, _, transition_gradient = compute_loss_and_gradient(
            emissions, emissions[:0], transitions, gold, margin
        )
        total_loss += loss
        transition_target += factor * transition_gradient
        for t, k in np.ndindex(rows.shape):
            for j in range(emissions.shape[1]):
                weight_target[rows[t, k], j] += factor * emission_gradient[t, j]
    return total_loss


def run_sgd(parameters, data, sentence_count, margin, pass_count):
    generator = np.random.default_rng(0)
    for epoch in range(pass_count):
        learning_rate = SGD_INITIAL_RATE * (1 - epoch / pass_count)
        order = generator.permutation(sentence_count)
        add_gradient(parameters, data, order, margin, -learning_rate, parameters)


def run_lbfgs(parameters, data, sentence_count, margin, pass_count):
    weights, transitions = parameters
    tensors = [torch.from_numpy(weights), torch.from_numpy(transitions).float()]

    def compute_loss():
        transitions[:] = tensors[1].numpy()
        gradients = np.zeros_like(weights), np.zeros_like(transitions)
        loss = add_gradient(parameters, data, np.arange(sentence_count), margin, 1.0, gradients)
        for tensor, gradient in zip(tensors, gradients, strict=True):
            tensor.grad = torch.from_numpy(gradient).float() + LBFGS_L2 * tensor
        return loss + LBFGS_L2 / 2 * sum(float(tensor.square().sum()) for tensor in tensors)

    optimizer = torch.optim.LBFGS(
        tensors,
        max_iter=pass_count,
        max_eval=pass_count,
        history_size=6,
        line_search_fn="strong_wolfe",
    )
    optimizer.step(compute_loss)


def train_with_adagrad(sentences, pass_count):
    options = seqcore.Options(jieba_lexicon(), settings={"epochs": pass_count})
    return seqcore.train("crf", "upos", sentences, sentences[:10], options)


def train_with_optimizer(run_optimizer, reference, sentences, pass_count):
    """Return a tagger with the features and margin of `reference`, trained by `run_optimizer`."""
    metadata = reference.metadata
    data = TrainingData.from_sentences(sentences, metadata)
    features, rows = WeightedFeatures.from_training_data(
        data, metadata.task, metadata.settings["templates"], jieba_lexicon(), len(metadata.labels)
    )
    transitions = metadata.create_transitions()
    parameters = features.table.weights, transitions
    arrays = rows, data.gold, data.offsets
    run_optimizer(parameters, arrays, len(sentences), metadata.settings["margin"], pass_count)
    return Tagger(metadata, LinearModel(features, transitions), reference.vocabulary)


def main(corpora_directory):
    torch.set_num_threads(1)
    train = read_split(corpora_directory, "zh_gsdsimp", "train")
    dev = read_split(corpora_directory, "zh_gsdsimp", "dev")
    reference = train_with_adagrad(train, 1)
    trainers = {
        "AdaGrad": train_with_adagrad,
        "SGD": functools.partial(train_with_optimizer, run_sgd, reference),
        "L-BFGS": functools.partial(train_with_optimizer, run_lbfgs, reference),
    }
    print_header("optimizer", "passes", "dev accuracy", "seconds")
    for name, train_model in trainers.items():
        train_model(train, 1)  # compiles the kernels
        for pass_count in PASS_COUNTS:
            start = time.perf_counter()
            model = train_model(train, pass_count)
            seconds = time.perf_counter() - start
            print_row(name, pass_count, f"{score_model(model, dev):.2f}", f"{seconds:.1f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
