import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from seqcore.text.characters import to_code_points
from seqcore.text.language import detect_language, is_plainly_chinese


@pytest.mark.parametrize(
    "sentence",
    [
        "你好",
        "這是什麼？",
        "３６５。",
        "这个project的deadline很紧",
        "我用Python和machine learning",
        "请 review 一下这个 pull request",
        "明天的 meeting cancel 了, please 通知大家",
        "iPhone 15 Pro Max 评测",
        "我喜欢 The Lord of the Rings",
        "Let It Be是一首歌",
        "他说 I don't know what you mean",
        '"I want to go to the park with you"是什么意思？',
        "推荐《Gone with the Wind》",
        "世界卫生组织(World Health Organization of the United Nations)",
        "见https://example.com/a/in/the/index",
        "OK了",
    ],
)
def test_a_chinese_sentence_can_have_english_words(sentence):
    assert detect_language(sentence) == "zh"


@pytest.mark.parametrize(
    "sentence",
    [
        "",
        "😀 123",
        "Café？",
        "I like 饺子 very much",
        "I like 北京烤鸭",
        "I like北京烤鸭",
        "Tom eats 饺子.",
        "饺子 is a kind of dumpling",
        "中华人民共和国 is the official name.",
        "We ate 饺子, 包子 and 小笼包 in 上海.",
        "He said 我不知道你在说什么.",
        "The phrase “我不知道你在说什么，你呢？” means nothing",
        "What does 不好意思 mean?",
        "Beijing (北京)",
    ],
)
def test_an_english_sentence_can_have_chinese_words(sentence):
    assert detect_language(sentence) == "en"


@given(
    fragments=st.lists(
        st.sampled_from(
            [*"书。“”《》. IA1", " the ", "The ", " Lord of the Rings", " GDP ", "It ", "app"]
        )
    )
)
@example(fragments=["书", " GDP " * 12, "。"])
@example(fragments=["书", " GDP " * 18, "。"])
@example(fragments=["书", " I " * 3, "。"])
@example(fragments=["《书》", "It ", "app", " GDP " * 3, "书。"])
def test_shortcut_accepts_only_chinese_sentences(fragments):
    text = "".join(fragments)
    if is_plainly_chinese(to_code_points(text), 0, len(text)):
        assert detect_language(text) == "zh"
