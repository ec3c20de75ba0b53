"""Fill the kernel cache ahead of its use, with one process for each core.

Numba compiles one kernel at a time in a process. Each task therefore runs a feature on a tiny
input in a process of its own, and leaves the feature's kernels in the cache.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from multiprocessing.pool import ThreadPool
from pathlib import Path

import seqcore
from seqcore.models.pipeline import as_pipeline
from seqcore.runtime import cache
from seqcore.text.splitting import split_sentences
from seqlab.services.subprocesses import create_environment
lazy from seqcore import bulk, charts

_WORDS = ["我们", "学习"]
_TEXT = "".join(_WORDS)


def _compile_segmenter() -> None:
    seqcore.load("zh-seg").annotate(_TEXT, [(0, len(_TEXT))], confidence=True)


def _compile_tagger() -> None:
    # This compiles the kernels that the segmenter shares, while that task is still loading.
    tagger = as_pipeline(seqcore.load("en")).tagger
    tagger.retag([seqcore.Sentence.from_words(["Hello"])], confidence=True)
    split_sentences(_TEXT)


def _compile_editor() -> None:
    learner = seqcore.Learner(seqcore.load("zh"))
    learner.learn(list(_TEXT), ["X"] * len(_TEXT))
    learner.analyze(_TEXT, confidence=True)


def _compile_figures() -> None:
    charts.viterbi("ice-cream", "3 1 3")
    charts.viterbi("zh-seg:hmm", _TEXT)
    charts.beam("zh-seg:word-beam", _TEXT)
    charts.marginals("zh-seg:crf", _TEXT)


def _compile_library() -> None:
    model = seqcore.load("zh")
    model.segment([_TEXT])
    model.tag([_WORDS])
    model.analyze(f"{_TEXT}。{_TEXT}。")
    seqcore.cut(_TEXT)
    with tempfile.TemporaryDirectory() as directory_name:
        input_path = Path(directory_name, "input.txt")
        input_path.write_text(_TEXT, encoding="utf-8")
        for output_name in ("output.txt", "output.conllu"):
            bulk.tag_files(model, input_path, input_path.with_name(output_name))


def _compile_networks() -> None:
    seqcore.load("en-upos:bilstm-crf").tag([["Hello"]])


# The tasks start in this order, so the Tag page's come first.
_TASKS = frozendict(
    segmenter=_compile_segmenter,
    tagger=_compile_tagger,
    editor=_compile_editor,
    figures=_compile_figures,
    library=_compile_library,
    networks=_compile_networks,
)
_FIRST_PAGE_TASKS = ("segmenter", "tagger")


def list_pending_tasks() -> list[str]:
    """Return the names of the tasks that have not run. An unwritable cache has none."""
    if not os.access(cache.get_cache_directory(), os.W_OK):
        return []  # another process could not pass its kernels to this one
    return [name for name in _TASKS if not _get_marker_path(name).exists()]


def compile_kernels(on_first_page_ready: Callable[[], object] = lambda: None) -> None:
    """Run the pending tasks. Call `on_first_page_ready` once the Tag page's kernels are cached.

    A task that fails prints its error and stays pending. Its kernels then compile on first use.
    """
    pending_names = list_pending_tasks()
    if not pending_names:  # A pool would start a helper process, which stays.
        on_first_page_ready()
        return
    # The threads of this pool are daemons, so Ctrl+C does not wait for the remaining tasks.
    with ThreadPool(min(os.process_cpu_count() or 1, len(_TASKS))) as pool:
        results = {name: pool.apply_async(_run_task, [name]) for name in pending_names}
        for name in results.keys() & _FIRST_PAGE_TASKS:
            results[name].wait()
        on_first_page_ready()
        for result in results.values():
            result.wait()


def _get_marker_path(task_name: str) -> Path:
    return cache.get_cache_directory() / f"{task_name}.compiled"


def _run_task(name: str) -> None:
    command = [sys.executable, "-P", "-m", __name__, name]
    subprocess.run(command, env=create_environment(), check=True)  # noqa: S603  # no user input
    _get_marker_path(name).touch()


if __name__ == "__main__":
    _TASKS[sys.argv[1]]()
