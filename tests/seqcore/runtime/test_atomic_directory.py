import errno
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from seqcore.runtime import atomic_directory
from seqcore.runtime.atomic_directory import open_snapshot, recover_directory, replace_files
from tests.support.faults import SIGKILL, count_steps, inject_fault, read_tree

NAMES = ("weights", "metadata", "nested/weights")
OLD_FILES = frozendict({"weights": b"old", "metadata": b"old"})
NEW_FILES = frozendict({"metadata": b"new", "nested/weights": b"new"})


@pytest.fixture
def directory(tmp_path):
    replace_files(tmp_path / "model", OLD_FILES, NAMES)
    return tmp_path / "model"


def test_only_the_named_files_are_replaced(directory):
    (directory / ".notes").write_bytes(b"notes")
    replace_files(directory, NEW_FILES, NAMES)
    assert read_tree(directory) == NEW_FILES | {".notes": b"notes"}
    replace_files(directory, OLD_FILES, NAMES)
    assert sorted(path.name for path in directory.iterdir()) == [".notes", "metadata", "weights"]


def test_a_replaced_file_keeps_its_permissions(directory):
    (directory / "metadata").chmod(0o600)
    replace_files(directory, NEW_FILES, NAMES)
    assert stat.S_IMODE((directory / "metadata").stat().st_mode) == 0o600


def test_the_files_behind_a_symbolic_link_are_not_changed(directory, tmp_path):
    replace_files(tmp_path / "other", OLD_FILES, NAMES)
    (directory / "nested").symlink_to(tmp_path / "other")
    replace_files(directory, NEW_FILES, NAMES)
    assert read_tree(directory) == NEW_FILES
    assert read_tree(tmp_path / "other") == OLD_FILES


def test_the_next_write_removes_all_leftovers_of_a_killed_one(directory):
    def write_new_files():
        replace_files(directory, NEW_FILES, NAMES)

    for step in range(count_steps(write_new_files, directory)):
        replace_files(directory, OLD_FILES, NAMES)
        assert read_tree(directory) == OLD_FILES
        inject_fault(write_new_files, directory, SIGKILL, step)


def test_a_subdirectory_is_read_from_an_interrupted_transaction(directory, monkeypatch):
    def interrupt(*_arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Path, "hardlink_to", interrupt)
        with pytest.raises(KeyboardInterrupt):
            replace_files(directory, NEW_FILES, NAMES)
    with open_snapshot(directory / "nested") as snapshot:
        assert read_tree(snapshot) == {"weights": b"new"}
    recover_directory(directory, NAMES)
    assert read_tree(directory) == NEW_FILES


def test_files_are_copied_if_the_file_system_has_no_hard_links(directory, monkeypatch):
    def refuse_link(*_arguments):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(Path, "hardlink_to", refuse_link)
    replace_files(directory, NEW_FILES, NAMES)
    assert read_tree(directory) == NEW_FILES


def test_deletion_is_retried_while_a_reader_has_the_file_open(directory, monkeypatch):
    """Windows refuses to delete an open file."""
    errors = [PermissionError(errno.EACCES, "The file is being used by another process")] * 2
    unlink = Path.unlink

    def unlink_after_errors(path, **options):
        if errors:
            raise errors.pop()
        unlink(path, **options)

    monkeypatch.setattr(atomic_directory, "_RETRY_DELAYS_SECONDS", (0, 0))
    monkeypatch.setattr(Path, "unlink", unlink_after_errors)
    replace_files(directory, NEW_FILES, NAMES)
    assert read_tree(directory) == NEW_FILES


def test_concurrent_readers_and_writers_see_no_mixture(directory):
    def write_and_read(files):
        replace_files(directory, files, NAMES)
        with open_snapshot(directory) as snapshot:
            return read_tree(snapshot)

    with ThreadPoolExecutor(4) as executor:
        snapshots = list(executor.map(write_and_read, [OLD_FILES, NEW_FILES] * 20))
    assert all(snapshot in (OLD_FILES, NEW_FILES) for snapshot in snapshots)
