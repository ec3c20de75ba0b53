"""What all commands share: start-up and error reporting."""

import re
import subprocess
import sys

import pytest

from seqcore import InputError, formats

INVALID_UTF8 = b"ok\n\xd6\xd0\xce\xc4"


@pytest.mark.parametrize(
    ("arguments", "text", "expected_pattern"),
    [
        (["tag", "zh", "missing.txt"], None, "missing.txt: No such file"),
        (["tag", "nope"], "a", "no starter or model directory is called 'nope'"),
        (["tag", "zh", "--to", "xml"], "a", "xml"),
        (
            ["tag", "zh", "--encoding", "utf-8"],
            INVALID_UTF8,
            r"input.txt, line 2: not valid utf-8.* \(use --encoding\)$",
        ),
        (["tag", "zh", "--encoding", "klingon"], "a", "unknown encoding"),
        (["tag", "zh"], b"PK\x03\x04" + bytes(range(256)) * 4, "binary"),
        (["tag", "zh-seg", "--pretokenized"], "a b", "only finds words"),
        (["convert", "--to", "conllu"], "a/X\nb/X\nc\n", "input.txt, line 3: expected word/TAG"),
        (["convert", "--to", "slash", "--column", "xpos"], "", "no sentences"),
        (["eval", "en-upos"], "no tags here", "expected words with upos tags"),
        (["eval", "en-upos"], "a/DT b/NN", "not in en-upos's set"),
        (["tag", "zh", "--beam", "4"], "a", "only word-beam"),
        (["tag", "zh:word-beam", "--beam", "0"], "a", "beam width from 1"),
        (["tag", "zh:word-beam", "--beam", "4096"], "哈" * 5000, "too long for a beam"),
        (["tag", "en:word-beam"], "a", "no starter"),
        (["convert", "--to", "slash"], "(S (NP (DT a))\n(VP (VB b)", "line 1: the tree"),
        (["corpora", "get", "wsj"], None, "unknown corpus"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_invalid_input_produces_one_error_line_and_no_output(
    run_cli, arguments, text, expected_pattern
):
    status, stdout, stderr = run_cli(*arguments, text=text)
    assert status != 0
    assert stdout == ""
    assert stderr.count("\n") == 1
    assert re.search(expected_pattern, stderr)


def test_error_parameter_is_reported_as_an_option(run_cli, monkeypatch):
    def raise_input_error(*_arguments, **_options):
        raise InputError("unknown tags", parameter="new_tags")

    monkeypatch.setattr(formats, "iter_file", raise_input_error)
    _, _, stderr = run_cli("convert", "--to", "text", text="a")
    assert stderr == "seqlab: unknown tags (use --new-tags)\n"


def test_help_lists_formats_without_importing_readers_or_large_libraries():
    script = "import sys, seqlab.cli; seqlab.cli.main(['tag', '--help']); print(*sys.modules)"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    *help_lines, module_line = result.stdout.decode().splitlines()
    assert "|".join(formats.FORMATS) in "".join(help_lines)
    deferred_modules = {"seqcore.formats.record", "babel", "numba", "numpy", "scipy"}
    assert deferred_modules.isdisjoint(module_line.split())
