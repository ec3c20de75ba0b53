"""Which files are read, and where their output is written."""

import errno
import os
import re
import stat

import pytest

import seqcore
from seqcore import InputError, tag_files
from seqcore.bulk import output_paths
from seqcore.bulk.output_paths import OutputWriter
from tests.support.bulk import write_file


@pytest.fixture
def input_directory(tmp_path):
    directory = tmp_path / "书"
    write_file(directory / "b" / "二.md", "我们来了", "utf-16")
    write_file(directory / "a.txt", "他走了")
    write_file(directory / "empty.txt", "")
    write_file(directory / ".hidden", "x")
    return directory


def test_directory_is_read_in_order_without_hidden_files(run_cli, input_directory):
    assert run_cli("tag", "zh-seg", input_directory) == (0, "他 走 了\n我们 来 了\n", "")


def test_output_mirrors_input_directory_and_invalid_file_is_reported(run_cli, input_directory):
    output_directory = input_directory / "out"
    (input_directory / "b" / "cat.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    for _ in range(2):  # the second run must not read the output of the first
        status, _, stderr = run_cli(
            "tag", "zh-seg", input_directory, "--out", output_directory, "--overwrite"
        )
        assert status == 1
        assert stderr.count("\n") == 1
        assert re.search(r"1 of 4 files was skipped: .*cat.png: expected text", stderr)
    outputs = {
        path.relative_to(output_directory).as_posix(): path.read_text("utf-8")
        for path in output_directory.rglob("*.*")
    }
    assert outputs == {"a.txt": "他 走 了\n", "empty.txt": "", "b/二.md.txt": "我们 来 了\n"}


@pytest.mark.parametrize("file_name", ["a.conllu", "a.XLSX"])
def test_output_suffix_selects_format(run_cli, tmp_path, file_name):
    status, _, _ = run_cli("tag", "zh", "--out", tmp_path / file_name, text="我们来了")
    assert status == 0
    assert seqcore.read(tmp_path / file_name)[0].tags[:2] == ["PRON", "VERB"]


@pytest.mark.parametrize(
    ("input_names", "output_name", "expected_message"),
    [
        (["x/a.txt"], "x/a.txt", "would overwrite the input"),
        (["x"], "x", "would overwrite the input"),
        (["x/a.txt", "y/a.txt"], "z", "would overwrite the output for"),
        (["x/a.txt"], "y/a.txt", "already exists"),
        (["x"], "y/a.txt", "need an output directory"),
    ],
)
def test_conflicting_output_is_rejected(
    run_cli, tmp_path, input_names, output_name, expected_message
):
    first_path = write_file(tmp_path / "x" / "a.txt", "你好")
    second_path = write_file(tmp_path / "y" / "a.txt", "再见")
    input_paths = [tmp_path / name for name in input_names]
    _, _, stderr = run_cli("tag", "zh", *input_paths, "--out", tmp_path / output_name)
    assert expected_message in stderr
    assert first_path.read_text("utf-8") == "你好"
    assert second_path.read_text("utf-8") == "再见"


def test_stream_that_appends_to_an_input_is_rejected(zh, tmp_path):
    path = write_file(tmp_path / "a.txt", "你好")
    with path.open("ab") as stream, pytest.raises(InputError, match="an input and the output"):
        tag_files(zh, tmp_path, stream)
    assert path.read_text("utf-8") == "你好"


def test_another_name_of_an_input_is_not_overwritten(zh, tmp_path):
    """A hard link stands for a name that differs only by letter case on macOS."""
    path = write_file(tmp_path / "a.txt", "你好")
    (tmp_path / "other.txt").hardlink_to(path)
    with pytest.raises(InputError, match="would overwrite the input"):
        tag_files(zh, path, tmp_path / "other.txt", overwrite=True)


def test_new_outputs_that_are_one_file_do_not_replace_each_other(tmp_path):
    """A hard link stands for a name that differs only by letter case on macOS."""
    targets = {"first": tmp_path / "a.txt", "second": tmp_path / "b.txt"}
    writer = OutputWriter(targets)
    writer.write_output(targets["first"], iter([b"first"]))
    targets["second"].hardlink_to(targets["first"])
    with pytest.raises(InputError, match="for second would overwrite the output for first"):
        writer.write_output(targets["second"], iter([b"second"]))


def test_overwriting_keeps_the_mode_of_a_private_file(run_cli, tmp_path):
    path = write_file(tmp_path / "output.txt", "old")
    path.chmod(0o600)
    run_cli("tag", "zh-seg", "--out", path, "--overwrite", text="我们来了")
    assert path.read_text("utf-8") == "我们 来 了\n"
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


@pytest.mark.parametrize("chunk_count", [1, 3])
def test_failed_background_sync_leaves_no_output(tmp_path, monkeypatch, chunk_count):
    errors = [OSError(errno.EIO, "Input/output error")]

    def fail_once(_descriptor):
        if errors:
            raise errors.pop()

    monkeypatch.setattr(os, "fsync", fail_once)
    monkeypatch.setattr(output_paths, "_SYNC_INTERVAL_BYTES", 1)
    target = tmp_path / "output.txt"
    with pytest.raises(OSError, match="Input/output error"):
        OutputWriter({"input.txt": target}).write_output(target, iter([b"a"] * chunk_count))
    assert list(tmp_path.iterdir()) == []
