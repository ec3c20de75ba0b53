import pytest

import seqcore
from seqcore import InputError, Sentence


@pytest.mark.parametrize(
    ("words", "text", "expected"),
    [
        (["我们", "在", "图书馆"], "我们在图书馆", "zh-seg"),
        (["Wir", "lesen", "gern"], "Wir lesen gern", "en-seg"),
        (["ฉัน", "อ่าน", "หนังสือ"], "ฉันอ่านหนังสือ", None),
        (["sinh viên", "đi", "học"], "sinh viên đi học", None),
    ],
)
def test_default_segmenter_of_a_tagger_depends_on_the_training_text(words, text, expected):
    sentences = [Sentence.from_words(words, ["X"] * len(words), text)]
    assert seqcore.train("hmm", "upos", sentences).metadata.segmenter == expected
    assert seqcore.train("hmm", "seg", sentences).metadata.segmenter is None


def test_unsupported_task_raises_input_error():
    with pytest.raises(InputError, match="word-beam cannot be trained for the task upos"):
        seqcore.train("word-beam", "upos", [Sentence.from_words(["a"], ["X"])])
