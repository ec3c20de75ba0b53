"""SIGKILL or a full disk at each step of each write leaves the old content or the new content.

By default, a long write is interrupted at only some of its steps. SEQLAB_ALL_FAULT_STEPS=1 selects
all steps, and `pytest -s` prints their number.
"""

import contextlib
import hashlib
import io
import math
import os
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

import seqcore
from seqcore import InputError
from seqcore.models import loading
from seqcore.models.serialization import compute_fingerprint
from seqcore.training import datasets
from seqlab.cli import main
from tests.support.bulk import write_file
from tests.support.faults import FAULTS, FULL_DISK, count_steps, inject_fault, read_tree
from tests.support.file_server import serve_directory
from tests.support.releases import RELEASES_DIRECTORY

MODELS_DIRECTORY = RELEASES_DIRECTORY / "0.1" / "models"
SAMPLED_STEP_COUNT = 5


@pytest.fixture
def directory(tmp_path):
    """The directory that a test writes to."""
    path = tmp_path / "output"
    path.mkdir()
    return path


@pytest.fixture(params=FAULTS)
def check_each_step(request, directory, tmp_path):
    """A function that interrupts `write` at each step, and compares the results of `read_state`.

    `read_state` returns a dict, in which each value must be the old one or the new one.
    """
    fault = request.param

    def restore_directory():
        for path in directory.iterdir():
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
        shutil.copytree(tmp_path / "backup", directory, dirs_exist_ok=True)

    def check_each_step(write, read_state, *, all_steps=False):
        shutil.copytree(directory, tmp_path / "backup")
        old_state = read_state()
        old_files = read_tree(directory)
        write()  # also compiles the kernels, once for all child processes
        new_state = read_state()
        assert new_state != old_state
        restore_directory()
        step_count = count_steps(write, directory)
        assert step_count > 3
        print(f"\n{request.node.name}: {step_count} steps", file=sys.stderr)
        stride = math.ceil(step_count / SAMPLED_STEP_COUNT)
        if all_steps or os.environ.get("SEQLAB_ALL_FAULT_STEPS"):
            stride = 1
        for step in range(step_count - 1, -1, -stride):
            restore_directory()
            has_succeeded = inject_fault(write, directory, fault, step)
            state = read_state()
            for key in state | old_state:
                assert state.get(key) in (old_state.get(key), new_state.get(key)), step
            assert state == new_state or not has_succeeded, step
            if fault == FULL_DISK and state == old_state:
                assert read_tree(directory) == old_files, step  # no temporary file remains
            if state != new_state:
                assert not write(), step
                assert read_state() == new_state, step

    return check_each_step


def read_visible_files(directory):
    files = read_tree(directory)
    return {name: files[name] for name in files if not Path(name).name.startswith(".")}


def describe_model(name):
    """Return the metadata and all weights of the model `name`, as one value that cannot mix."""
    try:
        model = seqcore.load(name)
    except InputError:
        return {}
    tensors = [component.sequence_model.to_tensors() for component in model.components]
    weights = [array.tobytes() for arrays in tensors for array in arrays.values()]
    rules = [component.export_rules() for component in model.components]
    return {"model": (compute_fingerprint(model), weights, rules)}


def create_command(*arguments):
    return lambda: main([str(argument) for argument in arguments])


@pytest.fixture
def project_name(inputs, tmp_path, monkeypatch):
    """A project with three accepted sentences and small models."""
    monkeypatch.setenv("SEQLAB_DATA", str(tmp_path / "data"))
    assert not main(["project", "new", "small", "--language", "unspaced"])
    assert not main(["project", "import", "small", str(inputs / "tagged.conllu"), "--accept"])
    return "small"


@pytest.mark.parametrize(
    ("old_name", "new_name"),
    [(None, "hmm-seg"), ("pipeline", "perceptron-seg"), ("perceptron-seg", "pipeline")],
)
def test_saving_a_model(check_each_step, directory, old_name, new_name):
    model_directory = directory / "model"
    if old_name:
        shutil.copytree(MODELS_DIRECTORY / old_name, model_directory)
    model = seqcore.load(MODELS_DIRECTORY / new_name)
    check_each_step(
        lambda: seqcore.save(model, model_directory), lambda: describe_model(model_directory)
    )


def test_saving_a_model_in_the_working_directory(check_each_step, directory, monkeypatch):
    shutil.copytree(MODELS_DIRECTORY / "crf-seg", directory, dirs_exist_ok=True)
    monkeypatch.chdir(directory)
    model = seqcore.load(MODELS_DIRECTORY / "perceptron-seg")
    check_each_step(lambda: seqcore.save(model, "."), lambda: describe_model("."), all_steps=True)


def test_training_a_custom_model(check_each_step, directory, inputs, monkeypatch):
    monkeypatch.setenv("SEQLAB_DATA", str(directory))
    model_directory = loading.get_custom_models_directory() / "news"
    shutil.copytree(MODELS_DIRECTORY / "crf-seg", model_directory)
    options = ("--task", "seg", "--train", inputs / "tagged.conllu", "--lexicon", "none")
    command = create_command("train", "hmm", *options, "--out", model_directory)
    check_each_step(command, lambda: describe_model("my:news"))


def test_tagging_to_a_file(check_each_step, directory, tmp_path):
    input_path = write_file(tmp_path / "input.txt", "小林在图书馆看书。")
    output_path = write_file(directory / "tagged.txt", "old")
    model_directory = MODELS_DIRECTORY / "pipeline"
    command = create_command(
        "tag", model_directory, input_path, "--out", output_path, "--overwrite"
    )
    check_each_step(command, lambda: read_visible_files(directory))


def test_exporting_a_split(check_each_step, directory, project_name):
    options = ("--split", "34/33/33", "--out", directory / "split")
    command = create_command("project", "export", project_name, *options)
    check_each_step(command, lambda: read_visible_files(directory))


def test_archiving_a_project(check_each_step, directory, project_name):
    def read_archive_state():
        """Archives have timestamps, so only their integrity is compared."""
        files = read_visible_files(directory)
        return {name: zipfile.ZipFile(io.BytesIO(files[name])).testzip() is None for name in files}

    command = create_command("project", "archive", project_name, directory / "all.seqlab")
    check_each_step(command, read_archive_state)


def test_exporting_the_model_of_a_project(check_each_step, directory, project_name):
    shutil.copytree(MODELS_DIRECTORY / "pipeline", directory, dirs_exist_ok=True)
    command = create_command("project", "model", project_name, directory)
    check_each_step(command, lambda: describe_model(directory))


def test_writing_a_checkpoint(check_each_step, directory):
    import torch

    from seqcore.neural.checkpoint import Checkpoint, read_checkpoint, write_checkpoint

    path = directory / "checkpoint"
    parameters = {"transitions": torch.ones(3, 3)}
    write_checkpoint(path, Checkpoint(curves={"loss": [2.0]}, parameters=parameters), "data")
    checkpoint = Checkpoint(curves={"loss": [2.0, 1.0]}, parameters=parameters)
    check_each_step(
        lambda: write_checkpoint(path, checkpoint, "data"),
        lambda: read_checkpoint(path, "data").curves,
    )


def test_downloading_a_corpus(check_each_step, directory, tmp_path, monkeypatch):
    sha256 = hashlib.sha256(b"new").hexdigest()
    treebank = datasets.Treebank("UD_Tiny", "", frozendict(train=sha256))
    monkeypatch.setattr(datasets, "CORPORA", {"tiny": treebank})
    path = write_file(datasets.get_corpus_path(directory, "tiny", "train"), "old")
    write_file(tmp_path / "mirror" / "UD_Tiny" / datasets.UD_RELEASE / path.name, "new")
    with serve_directory(tmp_path / "mirror") as url:
        command = create_command("corpora", "get", "tiny", "--from", url, "--to", directory)
        check_each_step(command, lambda: read_visible_files(directory))


@pytest.mark.parametrize("command", ["convert", "export", "tag"])
def test_a_full_disk_under_standard_output_is_reported(run_cli, inputs, project_name, command):
    """The shell creates the file, so the command can only report that it is incomplete."""
    arguments = {
        "convert": ("convert", inputs / "tagged.conllu", "--to", "slash"),
        "export": ("project", "export", project_name),
        "tag": ("tag", MODELS_DIRECTORY / "pipeline", inputs / "tagged.conllu"),
    }
    with (
        io.TextIOWrapper(io.FileIO("/dev/full", "w")) as full_device,
        contextlib.redirect_stdout(full_device),
    ):
        status, _stdout, stderr = run_cli(*arguments[command])
    assert status == 1
    assert stderr == "seqlab: [Errno 28] No space left on device\n"
