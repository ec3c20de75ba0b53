"""GSDSimp is converted by default for a model in the `zh` standard, and for no other model."""

import json

import pytest

import seqcore

ROWS = [("我们", "PRON", "PRP"), ("在", "ADP", "IN"), ("图书", "NOUN", "NN"), ("馆", "PART", "SFN")]


def format_sentence(rows, sentence_id="test-s1"):
    lines = [
        f"{number}\t{word}\t_\t{upos}\t{xpos}\t_\t0\tdep\t_\tSpaceAfter=No\n"
        for number, (word, upos, xpos) in enumerate(rows, 1)
    ]
    return f"# sent_id = {sentence_id}\n" + "".join(lines) + "\n"


@pytest.mark.parametrize(
    ("arguments", "is_converted"),
    [
        (["zh-seg"], True),
        (["zh"], True),
        (["zh-ud-seg"], False),
        (["zh", "--no-join-affixes"], False),
    ],
)
def test_eval_scores_a_model_in_its_own_standard(run_cli, tmp_path, arguments, is_converted):
    (tmp_path / "words.txt").write_text("我们 在 图书馆\n", "utf-8")
    options = ["--json", "--words", tmp_path / "words.txt"]  # the list fixes the prediction
    _, stdout, stderr = run_cli("eval", *options, *arguments, text=format_sentence(ROWS))
    assert (json.loads(stdout)["f1"] == 100) == is_converted
    assert ("is converted" in stderr) == is_converted


def test_another_treebank_with_the_same_xpos_tags_is_not_converted(run_cli):
    status, _stdout, stderr = run_cli("eval", "zh-seg", text=format_sentence(ROWS, "n01001011"))
    assert status == 0
    assert "is converted" not in stderr


def test_a_student_follows_the_standard_of_its_teacher(run_cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gold.conllu").write_text(format_sentence(ROWS) * 20, "utf-8")
    (tmp_path / "raw.txt").write_text("今天下雨。", "utf-8")
    files = "--raw raw.txt --train gold.conllu --dev gold.conllu --cache labels --out student"
    assert run_cli("distill", "perceptron", "--teacher", "zh-seg", *files.split())[0] == 0
    assert seqcore.load("student").segment(["我们在图书馆"]) == [["我们", "在", "图书馆"]]
