import ast
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from seqcore.runtime import cache

KERNEL_SCRIPT = """
from seqcore.runtime.jit import kernel, on_first_compile

@kernel
def add_constant(value):
    return value + {constant}

on_first_compile(lambda: print("compiled"))
print(add_constant(1), add_constant(0.5))
"""


@pytest.fixture
def cache_root(tmp_path, monkeypatch):
    monkeypatch.setenv("SEQLAB_CACHE", str(tmp_path / "cache"))
    cache.get_cache_directory.cache_clear()
    yield tmp_path / "cache"
    cache.get_cache_directory.cache_clear()


def run_kernel_script(directory, constant=1):
    path = directory / "script.py"
    path.write_text(KERNEL_SCRIPT.format(constant=constant))
    return subprocess.check_output([sys.executable, path], text=True).split()


def compute_package_fingerprint(directory):
    return cache.compute_fingerprint(cache.find_kernel_sources(directory))


@pytest.mark.parametrize("relative_path", ["top.py", "a/b/c/deep.py", "_private/module.py"])
@pytest.mark.parametrize(
    "import_line", ["from seqcore.runtime.jit import kernel", "from seqcore.runtime import jit"]
)
def test_the_fingerprint_covers_a_kernel_at_any_depth(tmp_path, relative_path, import_line):
    path = tmp_path / relative_path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{import_line}\nLIMIT = 1\n")
    original_fingerprint = compute_package_fingerprint(tmp_path)
    (tmp_path / "unrelated.py").write_text("LIMIT = 2\n")
    assert compute_package_fingerprint(tmp_path) == original_fingerprint
    path.write_text(f"{import_line}\nLIMIT = 2\n")
    assert compute_package_fingerprint(tmp_path) != original_fingerprint


def iter_kernel_dependencies(path):
    """Yield the seqcore module of each imported name that a kernel in `path` reads."""
    tree = ast.parse(path.read_bytes())
    imports = {
        alias.name: node.module
        for node in tree.body
        if isinstance(node, ast.ImportFrom) and node.module.startswith("seqcore")
        for alias in node.names
    }
    for function in tree.body:
        decorators = {ast.unparse(node) for node in getattr(function, "decorator_list", [])}
        if not decorators & {"kernel", "inline"}:
            continue
        for statement in function.body:
            for node in ast.walk(statement):
                if isinstance(node, ast.Name) and node.id in imports:
                    yield imports[node.id], node.id


def test_the_fingerprint_covers_every_name_that_a_kernel_reads():
    root = cache.PACKAGE_DIRECTORY.parent
    covered_paths = set(cache.find_kernel_sources(cache.PACKAGE_DIRECTORY))
    required_paths = set()
    for path in cache.PACKAGE_DIRECTORY.rglob("*.py"):
        for module, name in iter_kernel_dependencies(path):
            module_path = root.joinpath(*module.split("."))
            source_path = module_path / name if module_path.is_dir() else module_path
            required_paths |= {path, source_path.with_suffix(".py")}
    assert len(required_paths) > 20
    assert required_paths - covered_paths <= {cache.PACKAGE_DIRECTORY / "runtime" / "arrays.py"}


def test_only_unused_cache_directories_are_pruned(cache_root):
    expired_time = time.time() - cache.MAX_UNUSED_SECONDS - 60
    expired, recent, foreign = (cache_root / name for name in ("a" * 16, "b" * 16, "my-notes"))
    for directory in (expired, recent, foreign):
        directory.mkdir(parents=True)
        (directory / "entry").touch()
    os.utime(expired, (expired_time, expired_time))
    os.utime(foreign, (expired_time, expired_time))
    current = cache.get_cache_directory()
    assert set(cache_root.iterdir()) == {current, recent, foreign}


@pytest.mark.usefixtures("cache_root")
@pytest.mark.parametrize("kept_byte_count", [0, 1, 100])
def test_a_truncated_array_is_rebuilt(kept_byte_count):
    cache.load_cached_array("numbers", lambda: np.arange(100))
    assert cache.load_cached_array("numbers", lambda: np.arange(0)).size == 100
    [path] = cache.get_cache_directory().iterdir()
    os.truncate(path, kept_byte_count)
    assert cache.load_cached_array("numbers", lambda: np.arange(3)).tolist() == [0, 1, 2]


def test_a_kernel_is_compiled_again_only_if_its_entry_is_empty_or_stale(cache_root, tmp_path):
    assert run_kernel_script(tmp_path) == ["compiled", "2", "1.5"]
    assert run_kernel_script(tmp_path) == ["2", "1.5"]
    for path in cache_root.rglob("*.kernel"):
        path.write_bytes(b"")
    assert run_kernel_script(tmp_path) == ["compiled", "2", "1.5"]
    assert run_kernel_script(tmp_path, constant=2) == ["compiled", "3", "2.5"]


def test_kernels_and_arrays_work_without_a_writable_cache_directory(cache_root, tmp_path):
    Path(cache_root).write_text("a file, so that not even root can create a directory here")
    assert run_kernel_script(tmp_path) == ["compiled", "2", "1.5"]
    assert cache.load_cached_array("numbers", lambda: np.arange(2)).tolist() == [0, 1]
