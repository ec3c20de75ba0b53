"""Tag blocks in threads, in processes or on a Dask cluster, and return the results in order."""

import gc
import itertools
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, ThreadPoolExecutor
from contextlib import contextmanager
lazy from concurrent.futures import ProcessPoolExecutor

from seqcore.bulk.block_tagger import BlockResult, BlockTagger
from seqcore.bulk.blocks import Block
from seqcore.errors import InputError
from seqcore.i18n import _
lazy from seqcore.bulk import cluster

_PENDING_TASKS_PER_WORKER = 3  # this bounds memory use, whatever the size of the input
_MIN_BLOCKS_FOR_PROCESSES = 5  # for fewer blocks, starting processes costs more than it saves
# A block's tokens have no reference cycles, so frequent garbage collection would free nothing.
_WORKER_GC_THRESHOLD = 200_000

_worker_tagger: BlockTagger  # set in each worker process


@contextmanager
def map_blocks(
    block_tagger: BlockTagger,
    blocks: Iterator[Block],
    worker_count: int | None,
    scheduler_address: str | None,
) -> Iterator[Iterator[BlockResult]]:
    """Yield an iterator over the results of `block_tagger` for `blocks`, in the same order.

    The Dask cluster at `scheduler_address` does the work, if one is given. Otherwise
    `worker_count` local threads or processes do it: by default, one for each core.
    """
    if scheduler_address:
        with cluster.map_blocks(
            block_tagger, blocks, scheduler_address, _PENDING_TASKS_PER_WORKER
        ) as results:
            yield results
        return
    worker_count = worker_count or _get_default_worker_count(block_tagger)
    first_blocks = list(itertools.islice(blocks, _MIN_BLOCKS_FOR_PROCESSES))
    blocks = itertools.chain(first_blocks, blocks)
    # A single writer needs `Sentence` objects, and pickling them is slower than tagging them.
    needs_single_writer = all(map(block_tagger.needs_single_writer, first_blocks))
    if worker_count == 1 or len(first_blocks) == 1 or needs_single_writer:
        yield map(block_tagger.tag_block, blocks)
        return
    executor: Executor
    tag_block: Callable[[Block], BlockResult]
    is_small_input = len(first_blocks) < _MIN_BLOCKS_FOR_PROCESSES
    if is_small_input or all(map(block_tagger.runs_in_kernels, first_blocks)):
        executor = ThreadPoolExecutor(worker_count)
        tag_block = block_tagger.tag_block
    else:
        executor = ProcessPoolExecutor(
            worker_count, initializer=_initialize_worker, initargs=(block_tagger,)
        )
        tag_block = _tag_block_in_worker
    try:
        yield executor.map(tag_block, blocks, buffersize=_PENDING_TASKS_PER_WORKER * worker_count)
    except BrokenExecutor:
        message = _("a worker process was terminated, perhaps for lack of memory; try fewer jobs")
        raise InputError(message, parameter="jobs") from None
    finally:
        executor.shutdown(cancel_futures=True)


def _get_default_worker_count(block_tagger: BlockTagger) -> int:
    if block_tagger.is_neural:
        return 1  # PyTorch starts a thread for each core itself
    return os.process_cpu_count() or 1


def _initialize_worker(block_tagger: BlockTagger) -> None:
    global _worker_tagger
    _worker_tagger = block_tagger
    gc.set_threshold(_WORKER_GC_THRESHOLD)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent process handles Ctrl+C
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    if parent:
        parent.join()
        os._exit(1)


def _tag_block_in_worker(block: Block) -> BlockResult:
    return _worker_tagger.tag_block(block)
