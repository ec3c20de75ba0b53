"""What commands print: results on standard output; notices and progress on standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

lazy from rich.console import Console
lazy from rich.progress import Progress

lazy from seqcore.runtime import jit


def announce_compilation() -> None:
    """Print a notice on standard error if a kernel has to be compiled later in this process."""
    jit.on_first_compile(lambda: print(jit.COMPILATION_NOTICE, file=sys.stderr, flush=True))


def write_stdout(text: str) -> None:
    """Write `text` to standard output in UTF-8, regardless of the console's encoding."""
    write_stdout_bytes([text.encode(errors="backslashreplace")])


def write_stdout_bytes(chunks: Iterable[bytes]) -> None:
    """Write `chunks` to standard output without converting line endings, and flush it."""
    sys.stdout.buffer.writelines(chunks)
    sys.stdout.buffer.flush()


@contextmanager
def show_progress_bars() -> Iterator[Progress]:
    """Yield a Rich `Progress`, whose bars are drawn only if standard error is a terminal."""
    with Progress(
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        disable=not sys.stderr.isatty(),
    ) as progress:
        yield progress


@contextmanager
def show_progress_bar(title: str, *, enabled: bool) -> Iterator[Callable[[float | None], object]]:
    """Draw one bar called `title`, if `enabled`, and yield the function that updates it.

    That function takes the completed fraction, or None if the fraction is unknown.
    """
    if not enabled or not sys.stderr.isatty():
        yield lambda _fraction: None  # importing Rich would slow down every shell pipeline
        return
    with show_progress_bars() as progress:
        task_id = progress.add_task(title, total=None)

        def update_bar(fraction: float | None) -> None:
            if fraction is not None:
                progress.update(task_id, completed=fraction, total=1)

        yield update_bar
