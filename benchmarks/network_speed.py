"""Compare the networks' speed and accuracy with those of an earlier release, on the same weights.

python -m benchmarks.network_speed CORPORA RELEASE [MODEL ...]

RELEASE is a checkout, whose two BiLSTM-CRF starters are measured. Each MODEL is the directory of a
transformer that RELEASE can load, such as one from its `seqlab train transformer`. A tagger is
tested on EWT, and a segmenter on GSDSimp. Each version runs in its own process, and they take
turns. A cell shows the round with the median ratio. The times exclude start-up and loading. Set
OMP_NUM_THREADS=1 to measure one core.
"""

import argparse
import functools
import multiprocessing
import os
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from benchmarks.support.tables import print_header, print_row
lazy import seqcore  # a worker first chooses its version
lazy from seqcore.training.datasets import get_corpus_path
lazy from seqcore.training.gold import read_gold

STARTERS = ["en-upos.bilstm-crf", "zh-seg.bilstm-crf"]
CORPORA_BY_TASK = {"upos": "en_ewt", "seg": "zh_gsdsimp"}
CALLS = ["many", "one at a time", "analyze", "tag_files"]


class Workload(NamedTuple):
    """The size of the timed test for one model. The scores are always on the whole file."""

    sentence_count: int  # in each round, evenly spaced in the file
    round_count: int


BILSTM_WORKLOAD = Workload(sentence_count=500, round_count=5)
TRANSFORMER_WORKLOAD = Workload(sentence_count=40, round_count=3)


def select_release(checkout, cache_directory):
    sys.path.insert(0, str(checkout))
    os.environ["SEQLAB_CACHE"] = str(cache_directory)


@functools.lru_cache(maxsize=1)
def load_model(directory):
    return seqcore.load(directory)


def run_call(directory, call, inputs, texts, clock):
    """Return the seconds and the result of `call`. `inputs` are `texts`, or their words."""
    model = load_model(directory)
    predict = model.segment if isinstance(inputs[0], str) else model.tag
    text = "\n".join(texts)
    with tempfile.TemporaryDirectory() as temporary_directory:
        input_path = Path(temporary_directory, "input.txt")
        input_path.write_text(text, encoding="utf-8")
        functions = {
            "many": lambda: predict(inputs),
            "one at a time": lambda: [predict([sentence]) for sentence in inputs],
            "analyze": lambda: len(model.analyze(text)),
            "tag_files": lambda: seqcore.tag_files(
                model, [input_path], input_path.with_stem("output")
            ),
        }
        start = clock()
        result = functions[call]()
        seconds = clock() - start
    return seconds, result if call == "many" else None


def list_items(sentences, is_segmented):
    """Return the set of word spans or of tagged positions in the lists of strings `sentences`."""
    items = set()
    for index, strings in enumerate(sentences):
        offset = 0
        for string in strings:
            items.add((index, offset, string))
            offset += len("".join(string.split())) if is_segmented else 1
    return items


def compute_f1(predicted, gold, is_segmented):
    """Return the word F1 or the accuracy of `predicted`, in percent."""
    predicted_items = list_items(predicted, is_segmented)
    gold_items = list_items(gold, is_segmented)
    return 200 * len(predicted_items & gold_items) / (len(predicted_items) + len(gold_items))


def select_evenly(items, count, round_index):
    """Return `count` evenly spaced `items`. Rounds get different items, if there are enough."""
    stride = max(len(items) // count, 1)
    return items[round_index % stride :: stride][:count]


def compare_versions(workers, directory, workload, arguments):
    """Print the row for the model in `directory`. `workers` run the release and this checkout."""
    task = "seg" if '"task": "seg"' in (directory / "model.json").read_text() else "upos"
    is_segmented = task == "seg"
    path = get_corpus_path(arguments.corpora, CORPORA_BY_TASK[task], arguments.split)
    gold = read_gold(path, task, join_affixes=is_segmented).sentences
    clock = time.process_time if arguments.cpu_time else time.perf_counter

    def get_inputs(sentences):
        return [sentence.text if is_segmented else sentence.words for sentence in sentences]

    def submit_call(worker, call, sentences):
        texts = [sentence.text for sentence in sentences]
        return worker.submit(run_call, directory, call, get_inputs(sentences), texts, clock)

    def measure_speeds(call, sentences):
        position_count = sum(map(len, get_inputs(sentences)))
        runs = [submit_call(worker, call, sentences).result() for worker in workers]
        return [position_count / seconds for seconds, _result in runs]

    cells = []
    for call in CALLS:
        measure_speeds(call, gold[:2])  # loads the model and the kernels
        rounds = [
            measure_speeds(call, select_evenly(gold, workload.sentence_count, round_index))
            for round_index in range(workload.round_count)
        ]
        rounds.sort(key=lambda speeds: speeds[1] / speeds[0])
        old_speed, new_speed = rounds[len(rounds) // 2]
        cells.append(f"{old_speed:,.0f} → {new_speed:,.0f} ({new_speed / old_speed:.2f}×)")
    futures = [submit_call(worker, "many", gold) for worker in workers]
    predictions = [future.result()[1] for future in futures]
    expected = [sentence.words if is_segmented else sentence.tags for sentence in gold]
    scores = [compute_f1(predicted, expected, is_segmented) for predicted in predictions]
    agreement = compute_f1(*predictions, is_segmented)
    print_row(directory.name, *cells, f"{scores[0]:.2f} → {scores[1]:.2f}", f"{agreement:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("release", type=Path)
    parser.add_argument("models", type=Path, nargs="*")
    parser.add_argument("--split", default="test")
    parser.add_argument("--cpu-time", action="store_true", help="for a busy computer")
    parser.add_argument("--cache", type=Path, help="keeps the release's compiled kernels")
    arguments = parser.parse_args()
    context = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as temporary_directory:
        release = (arguments.release, arguments.cache or temporary_directory)
        with (
            ProcessPoolExecutor(1, context, select_release, release) as release_worker,
            ProcessPoolExecutor(1, context) as checkout_worker,
        ):
            workers = [release_worker, checkout_worker]
            print("Words or characters each second, and accuracy or word F1: release → checkout")
            print_header("model", *CALLS, "score", "agreement")
            for name in STARTERS:
                directory = arguments.release / "seqcore" / "starters" / name
                compare_versions(workers, directory, BILSTM_WORKLOAD, arguments)
            for directory in arguments.models:
                compare_versions(workers, directory, TRANSFORMER_WORKLOAD, arguments)


if __name__ == "__main__":
    main()
