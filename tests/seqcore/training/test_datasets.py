import hashlib

import pytest

from seqcore import InputError
from seqcore.training import datasets
from seqlab.cli import main
from tests.support.file_server import serve_directory

CONTENT = b"hello\n"
TREEBANK = datasets.Treebank("UD_Tiny", "", frozendict(train=hashlib.sha256(CONTENT).hexdigest()))


@pytest.fixture(autouse=True)
def _register_treebank(monkeypatch):
    monkeypatch.setattr(datasets, "CORPORA", {"tiny": TREEBANK})


@pytest.fixture
def served_path(tmp_path):
    """The only file of the mirror."""
    path = tmp_path / "mirror" / "UD_Tiny" / "r2.16" / "tiny-ud-train.conllu"
    path.parent.mkdir(parents=True)
    path.write_bytes(CONTENT)
    return path


@pytest.fixture
def mirror_url(served_path, tmp_path):
    """The URL of a local server that serves `served_path`."""
    with serve_directory(tmp_path / "mirror") as url:
        yield url


@pytest.fixture
def output_directory(tmp_path):
    return tmp_path / "corpora"


def run_get_command(source, output_directory):
    """Run `seqlab corpora get`, and return its exit status."""
    return main(["corpora", "get", "tiny", "--from", str(source), "--to", str(output_directory)])


def test_download_reports_progress_and_is_not_repeated(mirror_url, output_directory, capfd):
    calls = []
    for _ in range(2):
        [path] = datasets.fetch_corpus(
            "tiny", output_directory, mirror_url, lambda *arguments: calls.append(arguments)
        )
    assert path.read_bytes() == CONTENT
    assert calls == [(path.name, len(CONTENT), len(CONTENT))]
    assert capfd.readouterr() == ("", "")


def test_modified_file_is_downloaded_again(mirror_url, output_directory):
    [path] = datasets.fetch_corpus("tiny", output_directory, mirror_url)
    path.write_bytes(b"modified\n")
    datasets.fetch_corpus("tiny", output_directory, mirror_url)
    assert path.read_bytes() == CONTENT


def test_hash_mismatch_fails_and_writes_nothing(mirror_url, served_path, output_directory, capsys):
    served_path.write_bytes(b"hullo\n")
    assert run_get_command(mirror_url, output_directory) == 1
    assert TREEBANK.sha256_by_split["train"] in capsys.readouterr().err
    assert not output_directory.exists()


def test_http_error_fails_and_writes_nothing(mirror_url, served_path, output_directory, capsys):
    served_path.unlink()
    assert run_get_command(mirror_url, output_directory) == 1
    assert "failed (404" in capsys.readouterr().err
    assert not output_directory.exists()


def test_oversized_download_is_aborted(mirror_url, output_directory, monkeypatch):
    monkeypatch.setattr(datasets, "MAX_DOWNLOAD_BYTES", 5)
    with pytest.raises(InputError, match=r"exceeds the limit of 5 bytes$"):
        datasets.fetch_corpus("tiny", output_directory, mirror_url)
    assert not output_directory.exists()


def test_local_files_are_copied_without_verification(served_path, output_directory, capsys):
    served_path.write_bytes(b"rebuilt\n")
    run_get_command(served_path.parent, output_directory)
    expected_path = output_directory / "tiny" / served_path.name
    assert capsys.readouterr().out == f"{expected_path}\n"
    assert expected_path.read_bytes() == b"rebuilt\n"
