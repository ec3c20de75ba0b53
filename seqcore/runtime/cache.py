"""The on-disk cache of compiled kernels and of arrays that are slow to build.

The cache only saves time. An entry that cannot be read is rebuilt, and a failed write is ignored.
"""

import functools
import hashlib
import os
import pickle
import shutil
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
import platformdirs
from numpy.typing import NDArray

from seqcore.runtime.atomic_write import open_atomic

MAX_UNUSED_SECONDS = 30 * 86_400
PACKAGE_DIRECTORY = Path(__file__).parent.parent
_FINGERPRINT_LENGTH = 16
_COMPILER_MARKERS = (b"numba", b"jit", b"runtime.cache import")


def find_kernel_sources(package_directory: Path) -> list[Path]:
    """Return the modules at any depth of `package_directory` that can affect machine code."""
    paths = sorted(package_directory.rglob("*.py"))
    return [path for path in paths if _uses_compiler(path.read_bytes())]


def _uses_compiler(source: bytes) -> bool:
    # Every start scans all modules, and a regular expression would take several times as long.
    return any(marker in source for marker in _COMPILER_MARKERS)


def compute_fingerprint(paths: Iterable[Path]) -> str:
    """Return a hash of the files in `paths`, and of the versions of Python and Numba."""
    digest = hashlib.sha256(f"{sys.implementation.cache_tag} {numba.__version__}".encode())
    for path in paths:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:_FINGERPRINT_LENGTH]


def prune_directories(root: Path, current: Path) -> None:
    """Delete the cache directories in `root`, except `current`, that were not used recently."""
    for directory in root.glob("[0-9a-f]" * _FINGERPRINT_LENGTH):
        if directory != current and time.time() - directory.stat().st_mtime > MAX_UNUSED_SECONDS:
            shutil.rmtree(directory, ignore_errors=True)


@functools.cache
def get_cache_directory() -> Path:
    """Return the cache directory for this version of the kernels.

    A kernel contains the code of each kernel that it calls. The directory is therefore named
    after the source of all kernels, so that an upgrade never runs stale machine code.
    """
    default_root = platformdirs.user_cache_dir("seqlab", appauthor=False)
    root = Path(os.environ.get("SEQLAB_CACHE") or default_root)
    directory = root / compute_fingerprint(find_kernel_sources(PACKAGE_DIRECTORY))
    with suppress(OSError):
        directory.mkdir(parents=True, exist_ok=True)
        os.utime(directory)  # records the use, which protects the directory from pruning
        prune_directories(root, directory)
    return directory


def read_entry(name: str) -> Any:
    """Return the cached object called `name`, or None if it is missing or truncated."""
    try:
        with (get_cache_directory() / name).open("rb") as file:
            return pickle.load(file)  # noqa: S301  # only `write_entry` writes these files
    except OSError, EOFError, pickle.UnpicklingError:
        return None


def write_entry(name: str, pickled: bytes) -> None:
    """Store the `pickled` object under `name`, unless the cache directory is not writable."""
    with suppress(OSError), open_atomic(get_cache_directory() / name) as file:
        file.write(pickled)


def load_cached_array[T: np.generic](name: str, build: Callable[[], NDArray[T]]) -> NDArray[T]:
    """Return the cached array called `name`. On a cache miss, call `build` and store its result."""
    entry_name = f"{name}.array"
    array = read_entry(entry_name)
    if array is None:
        array = build()
        write_entry(entry_name, pickle.dumps(array))
    return cast("NDArray[T]", array)
