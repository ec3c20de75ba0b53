"""Write files so that no reader sees partial content, even after a crash or on a full disk."""

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

lazy from boltons.fileutils import atomic_save

from seqcore.errors import InputError
from seqcore.i18n import _

TEMPORARY_PREFIX = ".seqlab-"


def create_temporary_path(directory: Path) -> Path:
    """Return an unused hidden path in `directory`. Concurrent writers get different paths."""
    return directory / f"{TEMPORARY_PREFIX}{os.urandom(8).hex()}.part"


@contextmanager
def attribute_errors(path: Path) -> Iterator[None]:
    """Make an `OSError` in the block name `path`, if it names no file or a temporary one."""
    try:
        yield
    except OSError as error:
        if error.errno and (error.filename is None or TEMPORARY_PREFIX in str(error.filename)):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise


@contextmanager
def open_atomic(path: Path) -> Iterator[BinaryIO]:
    """Yield a binary file that replaces `path` if the block ends without an exception.

    A replaced file keeps its permissions.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = create_temporary_path(path.parent)
    saver = atomic_save(str(path), part_file=temporary_path.name)
    try:
        with attribute_errors(path), saver as file:
            yield file
    except BaseException:
        # Boltons neither closes nor deletes its file if the last flush fails on a full disk.
        if saver.part_file:
            with suppress(OSError):
                saver.part_file.close()
        with suppress(OSError):
            temporary_path.unlink()
        raise


def write_durably(file: BinaryIO, content: bytes) -> None:
    """Write `content` to `file`, and wait until it is on the disk."""
    file.write(content)
    file.flush()
    os.fsync(file.fileno())


def write_new_files(contents: Mapping[Path, bytes]) -> None:
    """Create a file at each path in `contents`, or raise `InputError` if a path is in use.

    No file gets its name before all are written. If an interrupted call has named only some of
    them, a call with the same `contents` creates the others.
    """
    missing_paths = [path for path in contents if not os.path.lexists(path)]
    for path, content in contents.items():
        if path in missing_paths:
            continue
        is_resumed = missing_paths and path.is_file() and path.read_bytes() == content
        if not is_resumed:
            raise InputError(_("{path}: the file exists already; choose another path", path=path))
    with ExitStack() as stack:
        for path in missing_paths:
            write_durably(stack.enter_context(open_atomic(path)), contents[path])
