import seqcore
from seqcore import Sentence
from seqcore.text.affixes import join_affixes


def test_affixes_join_stems_but_not_punctuation():
    words = "副 总统 参观 图书 馆 ” 者 现代 化".split()
    upos_tags = "PART NOUN VERB PROPN PART PUNCT PART ADJ PART".split()
    xpos_tags = "PFA NN VV NNP SFN '' SFN JJ SFV".split()
    joined = join_affixes(
        Sentence.from_words(words, upos_tags), Sentence.from_words(words, xpos_tags)
    )
    assert joined.words == ["副总统", "参观", "图书馆", "”", "者", "现代化"]
    assert joined.tags == ["NOUN", "VERB", "NOUN", "PUNCT", "PART", "VERB"]


def test_zh_starter_joins_affixes_and_zh_ud_starter_splits_them():
    assert "图书馆" in seqcore.load("zh").segment(["他在图书馆看书"])[0]
    assert "图书" in seqcore.load("zh-ud").segment(["他在图书馆看书"])[0]
