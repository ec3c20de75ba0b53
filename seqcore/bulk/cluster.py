"""Tag blocks on a Dask cluster. If a worker is lost, Dask runs its tasks again on another."""

import itertools
import uuid
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import cast

from seqcore.bulk.block_tagger import BlockResult, BlockTagger
from seqcore.bulk.blocks import Block
from seqcore.errors import InputError
from seqcore.i18n import _

try:
    import distributed
    from distributed.comm.core import CommClosedError
except ModuleNotFoundError:
    raise InputError(_("tagging on a cluster needs Dask: install seqlab[dask]")) from None

_CONNECTION_TIMEOUT_SECONDS = 10
_WORKER_TIMEOUT_SECONDS = 30
_WORKER_CHECK_INTERVAL_SECONDS = 10
# Dask keeps its last thousand messages in a log, except those over a megabyte. Tasks of this size
# exceed that limit, so the log does not accumulate the input.
_BLOCKS_PER_TASK = 4

type _TaskFuture = distributed.Future[list[BlockResult]]


class _NoWorkersError(Exception):
    """Ends the whole run. An `InputError` among the results would only skip one file."""


class _TaggerPlugin(distributed.WorkerPlugin):
    """Delivers the model: the scheduler sends a plugin once to each worker, even a later one."""

    def __init__(self, block_tagger: BlockTagger) -> None:
        self.block_tagger = block_tagger


def tag_blocks(plugin_name: str, blocks: Sequence[Block]) -> list[BlockResult]:
    """On a Dask worker, return the results for `blocks` of the plugin called `plugin_name`."""
    plugin = cast("_TaggerPlugin", distributed.get_worker().plugins[plugin_name])
    return [plugin.block_tagger.tag_block(block) for block in blocks]


@contextmanager
def map_blocks(
    block_tagger: BlockTagger, blocks: Iterator[Block], address: str, tasks_per_thread: int
) -> Iterator[Iterator[BlockResult]]:
    """Yield an iterator over the results of `block_tagger` for `blocks`, in the same order.

    The scheduler at `address` gets `tasks_per_thread` pending tasks for each worker thread.
    """
    plugin_name = f"seqlab-{uuid.uuid4().hex}"
    blocks_per_task = 1 if block_tagger.is_neural else _BLOCKS_PER_TASK
    with _connect_client(address) as client:
        try:
            _wait_for_worker(client)
            client.register_plugin(_TaggerPlugin(block_tagger), plugin_name)
            futures = (
                client.submit(tag_blocks, plugin_name, batch, pure=False)
                for batch in itertools.batched(blocks, blocks_per_task, strict=False)
            )
            thread_count = max(sum(client.nthreads().values()), 1)  # all workers may have left
            yield _iter_results(client, futures, tasks_per_thread * thread_count)
        except _NoWorkersError:
            message = _("the Dask scheduler at {address} has no workers", address=address)
            raise InputError(message) from None
        except ImportError as error:
            message = _("each Dask worker needs this version of seqlab ({cause})", cause=error)
            raise InputError(message) from None
        except (distributed.KilledWorker, CancelledError, CommClosedError) as error:
            message = _("the Dask cluster at {address} could not complete a task: {cause!r}")
            raise InputError(message.format(address=address, cause=error)) from None
        finally:
            if client.status == "running":
                with suppress(OSError):
                    client.unregister_worker_plugin(plugin_name)


def _connect_client(address: str) -> distributed.Client:
    try:
        return distributed.Client(
            address, timeout=_CONNECTION_TIMEOUT_SECONDS, set_as_default=False
        )
    except (OSError, ValueError) as error:
        message = _("cannot connect to a Dask scheduler at {address} ({cause})")
        raise InputError(message.format(address=address, cause=error)) from None


def _iter_results(
    client: distributed.Client, futures: Iterator[_TaskFuture], pending_count: int
) -> Iterator[BlockResult]:
    """Submit only `pending_count` tasks in advance. `Client.map` would read the whole input."""
    pending_futures = deque(itertools.islice(futures, pending_count))
    while pending_futures:
        pending_futures.extend(itertools.islice(futures, 1))
        yield from _wait_for_result(client, pending_futures.popleft())


def _wait_for_result(client: distributed.Client, future: _TaskFuture) -> list[BlockResult]:
    """Return the result of `future`. Without workers, Dask itself would wait forever."""
    while True:
        try:
            return future.result(timeout=_WORKER_CHECK_INTERVAL_SECONDS)
        except TimeoutError:
            if future.status == "error":
                raise
        _wait_for_worker(client)


def _wait_for_worker(client: distributed.Client) -> None:
    try:
        client.wait_for_workers(1, timeout=_WORKER_TIMEOUT_SECONDS)
    except TimeoutError:
        raise _NoWorkersError from None
