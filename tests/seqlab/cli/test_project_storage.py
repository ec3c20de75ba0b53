"""`seqlab project` with a damaged database, and with a full disk."""

import errno
import os
from contextlib import closing

import pytest

from db.database import FILE_NAME, Database
from seqlab.services import project_management
from tests.support.damage import DAMAGE_FUNCTIONS
from tests.support.projects import ProjectDriver


@pytest.fixture
def database_path(tmp_path, monkeypatch):
    """The file of the default database, in which the project zh has ten sentences."""
    monkeypatch.setenv("SEQLAB_DATA", str(tmp_path / "data"))
    with closing(Database()) as database:
        driver = ProjectDriver(database, project_management.get_standard_project(database, "zh"))
        driver.import_text("\n".join(f"{index}/NUM 号/NOUN" for index in range(10)), accepted=True)
    return tmp_path / "data" / FILE_NAME


@pytest.mark.parametrize("damage", DAMAGE_FUNCTIONS)
def test_a_damaged_database_gives_a_one_line_error(run_cli, database_path, damage):
    DAMAGE_FUNCTIONS[damage](database_path)
    status, output, errors = run_cli("project", "export", "zh")
    assert (status, output) == (1, "")
    [error_line] = errors.splitlines()
    assert error_line.startswith(f"seqlab: {database_path}: the database is damaged (")


@pytest.mark.usefixtures("database_path")
@pytest.mark.parametrize(
    ("arguments", "failing_index", "failing_name"),
    [
        (("archive", "zh", "output/zh.seqlab"), 0, "zh.seqlab"),
        (("export", "zh", "--split", "60/20/20", "--out", "output"), 0, "train.conllu"),
        (("export", "zh", "--split", "60/20/20", "--out", "output"), 2, "test.conllu"),
    ],
)
def test_a_full_disk_leaves_no_file(
    run_cli, tmp_path, monkeypatch, arguments, failing_index, failing_name
):
    def sync_file(descriptor):
        file_index = indices_by_inode.setdefault(os.fstat(descriptor).st_ino, len(indices_by_inode))
        if file_index == failing_index:
            raise OSError(errno.ENOSPC, "No space left on device")

    indices_by_inode = {}
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "fsync", sync_file)
    status, _output, errors = run_cli("project", *arguments)
    assert status == 1
    assert errors.endswith(f"{failing_name}: No space left on device\n")
    assert list((tmp_path / "output").iterdir()) == []
