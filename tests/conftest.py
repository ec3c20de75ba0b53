import gc

import pytest
from hypothesis import settings

import seqcore
from seqlab.cli import main
from tests.support.samples import INPUTS

pytest.register_assert_rewrite("tests.support.project_machine", "tests.support.team_machine")
pytest_plugins = ["tests.support.database_fixtures"]

# Seeded and quick. There is no deadline, because a first call may have to compile kernels.
settings.register_profile("seqlab", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seqlab")

GC_THRESHOLD = 50_000
FIRST_FILE_NAMES = (
    "test_end_to_end.py",  # restarts the shared server, which discards its loaded models
    "test_interrupted_writes.py",  # forks, which is faster while the process is small
)


def get_group_name(item):
    """Return the name of the tests that must run in the same worker as `item`."""
    if item.path.parent.name != "browser":
        return item.path.stem
    # Each of these groups shares a server, and the caches of its browser contexts.
    return "classroom" if hasattr(item.module, "CLASSROOM_OPTIONS") else "single-user"


@pytest.hookimpl(tryfirst=True)  # xdist reads the groups in the same hook
def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.name not in FIRST_FILE_NAMES)
    for item in items:
        item.add_marker(pytest.mark.xdist_group(get_group_name(item)))


def pytest_collection_finish():
    """Keep the garbage collector from scanning the imported libraries again and again."""
    gc.freeze()
    gc.set_threshold(GC_THRESHOLD)


@pytest.fixture(scope="session", autouse=True)
def _isolate_data_directory(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SEQLAB_DATA", str(tmp_path_factory.mktemp("data")))
        patch.delenv("SEQLAB_DATABASE", raising=False)  # it may name a production database
        yield


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The directory of a randomly initialised BERT, whose window has 12 subwords."""
    import torch
    import transformers

    directory = tmp_path_factory.mktemp("encoder")
    text = (INPUTS / "tagged.slash.txt").read_text("utf-8") + "sinhviêđọcôtlà"
    characters = sorted(set(text) - set(" \n"))
    continuations = [f"##{character}" for character in characters]
    subwords = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters, *continuations]
    vocabulary = {subword: index for index, subword in enumerate(subwords)}
    transformers.BertTokenizer(vocabulary, do_lower_case=False).save_pretrained(directory)
    config = transformers.BertConfig(
        vocab_size=len(subwords),
        num_hidden_layers=2,
        num_attention_heads=2,
        hidden_size=64,
        intermediate_size=32,
        max_position_embeddings=16,
    )
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(directory)
    return str(directory)


@pytest.fixture(scope="session")
def inputs():
    return INPUTS


@pytest.fixture(scope="session")
def zh():
    return seqcore.load("zh")


@pytest.fixture(scope="session")
def en():
    return seqcore.load("en")


@pytest.fixture
def run_cli(capsys, tmp_path):
    """A function that runs `seqlab`, and returns its exit status, stdout and stderr.

    Its `text` is written to a file, whose path becomes the last argument.
    """

    def run_command(*arguments, text=None):
        if text is not None:
            path = tmp_path / "input.txt"
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
            arguments = (*arguments, path)
        status = main([str(argument) for argument in arguments])
        stdout, stderr = capsys.readouterr()
        error_lines = [line for line in stderr.splitlines(keepends=True) if "compiling" not in line]
        return status, stdout, "".join(error_lines)

    return run_command
