"""Every command accepts paths that are not UTF-8, as in an archive that Windows made."""

import os
import shutil

import pytest

import seqcore

GBK_NAME = os.fsdecode("语料库".encode("gbk"))


@pytest.fixture
def run_command(run_cli, inputs, tmp_path, monkeypatch):
    """A function that runs `seqlab` in a directory with the corpus `GBK_NAME`, and returns stdout.

    The name of that directory, which also holds the data directory, is not UTF-8 either.
    """
    directory = tmp_path / GBK_NAME
    directory.mkdir()
    shutil.copy(inputs / "tagged.conllu", directory / GBK_NAME)
    monkeypatch.chdir(directory)
    monkeypatch.setenv("SEQLAB_DATA", str(directory / "data"))

    def run_command(*arguments):
        status, stdout, stderr = run_cli(*arguments)
        assert status == 0, stderr
        return stdout

    return run_command


@pytest.mark.parametrize(
    "arguments", [("hmm",), ("gru", "--set", "epochs=1")], ids=lambda arguments: arguments[0]
)
def test_a_model_is_trained_evaluated_and_used(run_command, arguments):
    model_path = f"{GBK_NAME}-model"
    options = ("--task", "seg", "--train", GBK_NAME, "--dev", GBK_NAME, "--lexicon", "none")
    run_command("train", *arguments, *options, "--out", model_path)
    metadata = seqcore.load(model_path).metadata
    assert metadata.name.encode().endswith("\ufffd-model".encode())
    assert "\ufffd".encode() in metadata.training_data["file"].encode()
    assert "f1" in run_command("eval", model_path, GBK_NAME)
    run_command("tag", model_path, GBK_NAME, "--out", f"{GBK_NAME}.conllu")
    assert "小林" in run_command("convert", f"{GBK_NAME}.conllu", "--to", "lines")


def test_a_project_is_imported_exported_and_restored(run_command):
    run_command("project", "new", "news", "--language", "unspaced", "--guidelines", GBK_NAME)
    assert "3 sentences" in run_command("project", "import", "news", GBK_NAME, "--accept")
    run_command("project", "export", "news", "--split", "50/50/0", "--out", f"{GBK_NAME}-split")
    run_command("project", "model", "news", f"{GBK_NAME}-model")
    run_command("project", "archive", "news", f"{GBK_NAME}.seqlab")
    run_command("project", "restore", f"{GBK_NAME}.seqlab", "--name", "copy")
    assert run_command("project", "export", "copy") == run_command("project", "export", "news")


def test_a_project_name_that_is_not_utf_8_is_rejected(run_cli):
    status, _stdout, stderr = run_cli("project", "new", GBK_NAME)
    assert status == 1
    assert f"expected a name in UTF-8, got {GBK_NAME!r}" in stderr
