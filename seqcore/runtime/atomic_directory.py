"""Replace several files of a directory as one transaction.

No portable system call swaps two directories, and a working directory or a mount point cannot be
renamed at all. The transaction therefore happens inside the directory:

1. The new files are written to a temporary subdirectory.
2. That subdirectory is renamed to `_COMMITTED_NAME`. This rename is the commit.
3. The old files are deleted, and the new files are hard-linked to their final names.
4. The committed subdirectory is renamed to a temporary name, and deleted.

Readers use the committed subdirectory whenever it exists, so they see the old files before step 2
and the new files after it. The next writer completes an interrupted transaction.
"""

import os
import shutil
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from seqcore.runtime.atomic_write import (
    TEMPORARY_PREFIX,
    attribute_errors,
    create_temporary_path,
    open_atomic,
    write_durably,
)

if sys.platform != "win32":
    import fcntl

_COMMITTED_NAME = f"{TEMPORARY_PREFIX}committed"
_RETRY_DELAYS_SECONDS = (0.05, 0.2, 1.0, 3.0)


def replace_files(directory: Path, files: Mapping[str, bytes], names: Sequence[str]) -> None:
    """Write `files`, which maps relative paths to contents, to `directory`.

    `names` has every relative path that a writer of this directory can use, at most one
    subdirectory deep, in the order in which the files should appear. Those that `files` lacks are
    deleted. Other files are not touched.
    """
    is_new = not directory.exists()
    directory.mkdir(parents=True, exist_ok=True)
    try:
        with attribute_errors(directory), _lock_directory(directory, exclusive=True):
            _complete_transaction(directory, names)
            _commit_files(directory, files)
            _complete_transaction(directory, names)
    except BaseException:
        if is_new:
            with suppress(OSError):  # it is not empty if the commit has happened
                directory.rmdir()
        raise


def recover_directory(directory: Path, names: Sequence[str]) -> None:
    """Complete an interrupted `replace_files` of `names` in `directory`, if there was one."""
    if (directory / _COMMITTED_NAME).is_dir():
        with _lock_directory(directory, exclusive=True):
            _complete_transaction(directory, names)


@contextmanager
def open_snapshot(directory: Path) -> Iterator[Path]:
    """Yield the directory from which to read the files of `directory`. Writers wait meanwhile."""
    with (
        _lock_directory(directory.parent, exclusive=False),
        _lock_directory(directory, exclusive=False),
    ):
        yield find_current_directory(directory)


def find_current_directory(directory: Path) -> Path:
    """Return the directory that has the last committed files of `directory`."""
    in_parent_transaction = directory.parent / _COMMITTED_NAME / directory.name
    for candidate in (in_parent_transaction, directory / _COMMITTED_NAME):
        if candidate.is_dir():
            return candidate
    return directory


@contextmanager
def _lock_directory(directory: Path, *, exclusive: bool) -> Iterator[None]:
    """Hold an advisory lock on `directory`, if it exists and its file system has such locks."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            with suppress(OSError, ValueError):
                descriptor = os.open(directory, os.O_RDONLY | os.O_DIRECTORY)
                stack.callback(os.close, descriptor)
                fcntl.flock(descriptor, fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH)
        yield


def _commit_files(directory: Path, files: Mapping[str, bytes]) -> None:
    staging_directory = create_temporary_path(directory)
    try:
        for name, content in files.items():
            path = staging_directory / name
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as file:
                with suppress(OSError):  # there may be no old file, or no modes on this file system
                    shutil.copymode(directory / name, path)
                write_durably(file, content)
        staging_directory.rename(directory / _COMMITTED_NAME)
    finally:
        shutil.rmtree(staging_directory, ignore_errors=True)


def _complete_transaction(directory: Path, names: Sequence[str]) -> None:
    """Install any committed files, and delete the temporary files of all earlier writers."""
    if (directory / _COMMITTED_NAME).is_dir():
        _install_with_retries(directory, names)
    _delete_temporary_files(directory)


def _install_with_retries(directory: Path, names: Sequence[str]) -> None:
    # Windows cannot delete or rename a file while a reader or a virus scanner has it open.
    for delay in _RETRY_DELAYS_SECONDS:
        with suppress(PermissionError):
            _install_files(directory, names)
            return
        time.sleep(delay)
    _install_files(directory, names)


def _install_files(directory: Path, names: Sequence[str]) -> None:
    """Run steps 3 and 4. They can be repeated after an interruption at any point."""
    committed_directory = directory / _COMMITTED_NAME
    subdirectories = sorted({(directory / name).parent for name in names} - {directory})
    for subdirectory in subdirectories:
        if subdirectory.is_symlink():  # the files that it leads to belong to another directory
            subdirectory.unlink()
    # Deleting all old files first means that not even a copy of the visible files is a mixture.
    for name in reversed(names):
        (directory / name).unlink(missing_ok=True)
    for subdirectory in subdirectories:
        _delete_temporary_files(subdirectory)
        if not (committed_directory / subdirectory.name).exists():
            with suppress(OSError):  # it may be missing, or have other files
                subdirectory.rmdir()
    for name in names:
        if (committed_directory / name).exists():
            _link_file(committed_directory / name, directory / name)
    committed_directory.rename(create_temporary_path(directory))


def _link_file(source: Path, target: Path) -> None:
    target.parent.mkdir(exist_ok=True)
    try:
        target.hardlink_to(source)
    except OSError:  # FAT and some network file systems have no hard links
        with open_atomic(target) as file:
            file.write(source.read_bytes())


def _delete_temporary_files(directory: Path) -> None:
    for path in directory.glob(f"{TEMPORARY_PREFIX}*"):
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            with suppress(OSError):
                path.unlink()
