"""`seqlab convert`."""


def test_output_format_is_case_insensitive(run_cli, inputs):
    _, stdout, _ = run_cli("convert", inputs / "tagged.conllu", "--to", "SLASH")
    assert stdout == (inputs / "tagged.slash.txt").read_text("utf-8")


def test_the_suffix_of_the_output_selects_the_format(run_cli, inputs, tmp_path):
    input_path = inputs / "tagged.conllu"
    assert run_cli("convert", input_path, "--out", tmp_path / "out.csv")[0] == 0
    assert (tmp_path / "out.csv").read_text("utf-8-sig").startswith("sentence,word,tag")
    status, _, stderr = run_cli("convert", input_path, "--out", tmp_path / "out.txt")
    assert status == 2
    assert "expected --to FORMAT" in stderr


def test_round_trip_preserves_markup_and_formulas(run_cli):
    text = "**a** :red[b] $x$ <img src=x> [c](d) =1+1 @a -x\n"
    _, jsonl_text, _ = run_cli("convert", "--to", "jsonl", text=text)
    _, stdout, _ = run_cli("convert", "--to", "text", text=jsonl_text)
    assert stdout == text


def test_a_changed_word_is_refused_unless_lossy(run_cli):
    text = '{"tokens": ["New York"], "tags": ["PROPN"]}'
    status, stdout, stderr = run_cli("convert", "--to", "slash", text=text)
    assert (status, stdout) == (1, "")
    assert "'New York' would be read as 'New_York'" in stderr
    assert "--lossy" in stderr
    assert run_cli("convert", "--to", "slash", "--lossy", text=text) == (0, "New_York/PROPN\n", "")


def test_a_late_error_leaves_no_output(run_cli, tmp_path):
    text = f"{'a' * 1000}/X\n" * 1500 + "b/X c\n"
    status, stdout, stderr = run_cli("convert", "--to", "text", text=text)
    assert (status, stdout) == (1, "")
    assert "line 1501: expected word/TAG" in stderr
    assert run_cli("convert", "--to", "text", "--out", tmp_path / "out.txt", text=text)[0] == 1
    assert not (tmp_path / "out.txt").exists()


def test_an_existing_file_is_replaced_only_with_overwrite(run_cli, tmp_path):
    path = tmp_path / "out.txt"
    path.write_text("old")
    arguments = ["convert", "--to", "text", "--out", path]
    assert "--overwrite" in run_cli(*arguments, text="a/X b/X\n")[2]
    assert path.read_text() == "old"
    assert run_cli(*arguments, "--overwrite", text="a/X b/X\n") == (0, "", "")
    assert path.read_text() == "a b\n"


def test_skipped_lines_are_reported(run_cli):
    status, stdout, stderr = run_cli("convert", "--to", "slash", text="Title\n(S (NN a))\n")
    assert (status, stdout) == (0, "a/NN\n")
    assert "line 1 was skipped: 'Title'" in stderr
