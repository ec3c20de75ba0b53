import errno
import stat

import pytest

from seqcore import InputError
from seqcore.runtime.atomic_write import open_atomic, write_new_files
from tests.support.faults import read_tree


def write_and_fail(path):
    with open_atomic(path) as file:
        file.write(b"partial")
        raise KeyboardInterrupt


def test_an_interrupted_write_keeps_the_old_file(tmp_path):
    (tmp_path / "output").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt):
        write_and_fail(tmp_path / "output")
    assert read_tree(tmp_path) == {"output": b"old"}


def test_a_replaced_file_keeps_its_permissions(tmp_path):
    path = tmp_path / "output"
    path.touch(mode=0o600)
    with open_atomic(path) as file:
        file.write(b"new")
    assert path.read_bytes() == b"new"
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_an_existing_file_prevents_all_new_files(tmp_path):
    (tmp_path / "dev").write_bytes(b"old")
    with pytest.raises(InputError, match="dev: the file exists already"):
        write_new_files({tmp_path / "train": b"1", tmp_path / "dev": b"2"})
    assert read_tree(tmp_path) == {"dev": b"old"}


def test_new_files_are_not_written_twice(tmp_path):
    contents = {tmp_path / "train": b"1", tmp_path / "dev": b"2"}
    write_new_files(contents)
    with pytest.raises(InputError, match="train: the file exists already"):
        write_new_files(contents)


def test_an_error_names_the_file_and_not_its_temporary_name(tmp_path):
    with pytest.raises(OSError, match="No space") as error_info, open_atomic(tmp_path / "output"):
        raise OSError(errno.ENOSPC, "No space left on device")
    assert error_info.value.filename == str(tmp_path / "output")
