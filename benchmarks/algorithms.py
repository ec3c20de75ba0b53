"""Accuracy by beam width, accuracy on Vietnamese, and the growth of training time.

python -m benchmarks.algorithms CORPORA
"""

import sys
import tempfile
from pathlib import Path

import seqcore
from benchmarks.support.corpora import read_split, score_model
from benchmarks.support.measurement import SEQLAB_COMMAND, measure_command
from benchmarks.support.synthetic_data import iter_noisy_copies
from benchmarks.support.tables import print_header, print_row
from seqcore.models.registry import ALGORITHMS, get_algorithm
from seqcore.models.task import get_task

BEAM_WIDTHS = [1, 2, 4, 8, 16, 32, 64]
GROWTH_CASES = [("zh_gsdsimp", "seg"), ("en_ewt", "upos"), ("en_ewt", "xpos")]


def list_statistical_algorithms(task):
    """Return the names of the algorithms for `task` that are not neural networks."""
    algorithms = {name: get_algorithm(name) for name in ALGORITHMS}
    return [
        name
        for name, algorithm in algorithms.items()
        if get_task(task) in algorithm.tasks and not algorithm.is_neural
    ]


def measure_beam_widths(corpora_directory):
    """Train and run the word-based segmenter at each width, with only the paper's templates."""
    train = read_split(corpora_directory, "zh_gsdsimp", "train")
    test = read_split(corpora_directory, "zh_gsdsimp", "test")
    print_header("beam width", *BEAM_WIDTHS)
    for update in ("max-violation", "early"):
        scores = []
        for width in BEAM_WIDTHS:
            options = seqcore.Options(
                settings={"features": "paper", "beam": width, "update": update}
            )
            model = seqcore.train("word-beam", "seg", train, options=options)
            scores.append(f"{score_model(model, test):.2f}")
        print_row(update, *scores)


def measure_vietnamese(corpora_directory):
    train = read_split(corpora_directory, "vi_vtb", "train")
    test = read_split(corpora_directory, "vi_vtb", "test")
    print_header("Vietnamese", "task", "score")
    for task in ("seg", "upos"):
        for algorithm in list_statistical_algorithms(task):
            model = seqcore.train(algorithm, task, train)
            print_row(algorithm, task, f"{score_model(model, test):.2f}")


def measure_training(algorithm, task, path):
    options = ["--task", task, "--train", path, "--out", path.with_suffix(".model")]
    return measure_command([*SEQLAB_COMMAND, "train", algorithm, *options])


def write_noisy_copies(path, sentences, copy_count, task):
    column = get_task(task).conllu_column
    with path.open("w", encoding="utf-8") as file:
        for sentence in iter_noisy_copies(sentences, copy_count):
            file.write(seqcore.write([sentence], "conllu", column=column))
    return path


def measure_training_growth(corpora_directory, work_directory):
    print_header("training", "one copy, s", "ten copies, s", "ratio", "memory, GB")
    for corpus, task in GROWTH_CASES:
        sentences = read_split(corpora_directory, corpus, "train", task)
        small_path = write_noisy_copies(work_directory / "small.conllu", sentences, 1, task)
        large_path = write_noisy_copies(work_directory / "large.conllu", sentences, 10, task)
        for algorithm in list_statistical_algorithms(task):
            small = measure_training(algorithm, task, small_path)
            large = measure_training(algorithm, task, large_path)
            print_row(
                f"{corpus} {task} `{algorithm}`",
                f"{small.seconds:.1f}",
                f"{large.seconds:.1f}",
                f"{large.seconds / small.seconds:.1f}",
                f"{large.megabytes / 1000:.2f}",
            )


def main(corpora_directory):
    measure_beam_widths(corpora_directory)
    measure_vietnamese(corpora_directory)
    with tempfile.TemporaryDirectory() as work_directory:
        measure_training_growth(corpora_directory, Path(work_directory))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
