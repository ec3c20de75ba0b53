"""Train each neural preset, and score it on the test set.

python -m benchmarks.neural CORPORA VECTORS [PATTERN]

Times are CPU times, summed over cores, so that several rows can be trained at the same time.
"""

import argparse
import re
import statistics
import sys
import time
from pathlib import Path

import seqcore
from benchmarks.support.corpora import get_predictor, read_split, score_model
from benchmarks.support.tables import print_header, print_row
from seqcore.features.lexicon import jieba_lexicon
from seqcore.models.registry import get_algorithm
from seqcore.models.task import get_task

# Each case is a preset, a corpus, a task, and settings that shorten the longest runs.
CASES = [
    ("bilstm-crf", "en_ewt", "upos", {}),
    ("plank", "en_ewt", "upos", {}),
    ("feedforward", "en_ewt", "upos", {}),
    ("ncrfpp", "en_ewt", "upos", {}),
    ("lstm-cnn-crf", "en_ewt", "upos", {}),
    ("adversarial", "en_ewt", "upos", {}),
    ("meta-bilstm", "en_ewt", "upos", {}),
    ("adversarial", "en_ewt", "xpos", {"epochs": 8}),
    ("bilstm-crf", "zh_gsdsimp", "seg", {}),
    ("transformer", "zh_gsdsimp", "seg", {"transformer_layers": 8, "epochs": 1}),
    ("transformer", "en_ewt", "upos", {}),
]


def measure_speed(model, sentences, repeat_count):
    """Return thousands of positions for each second of CPU time."""
    inputs = list(map(model.metadata.task.get_input, sentences))
    seconds = []
    for _ in range(repeat_count):
        start = time.process_time()
        get_predictor(model)(inputs)
        seconds.append(time.process_time() - start)
    return sum(map(len, inputs)) / statistics.median(seconds) / 1000


def measure_case(preset, corpus, task, settings, corpora_directory, vectors_path):
    train = read_split(corpora_directory, corpus, "train", task)
    dev = read_split(corpora_directory, corpus, "dev", task)
    test = read_split(corpora_directory, corpus, "test", task)
    is_pretrained = bool(get_algorithm(preset).hyperparameters.transformer)
    options = seqcore.Options(settings=dict(settings))
    if get_task(task).finds_words:
        options.lexicon = jieba_lexicon()
    elif not is_pretrained:
        options.settings["vectors"] = vectors_path
    options.on_epoch = lambda metadata: print(metadata.curves["dev"], end="\r", file=sys.stderr)
    start = time.process_time()
    model = seqcore.train(preset, task, train, dev, options)
    minutes = (time.process_time() - start) / 60
    speed = measure_speed(model, test, 1 if is_pretrained else 3)
    print_row(
        f"`{preset}`",
        f"{corpus} {task}",
        f"{score_model(model, dev):.2f}",
        f"{score_model(model, test):.2f}",
        f"{minutes:.1f}",
        f"{speed:.2g}",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("vectors")
    parser.add_argument("pattern", nargs="?", default="", help="selects the cases to run")
    arguments = parser.parse_args()
    print_header("preset", "task", "dev", "test", "training, CPU minutes", "thousand positions/s")
    for case in CASES:
        if re.search(arguments.pattern, " ".join(case[:3])):
            measure_case(*case, arguments.corpora, arguments.vectors)


if __name__ == "__main__":
    main()
