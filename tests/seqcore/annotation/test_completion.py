from seqcore.annotation.completion import complete_annotations
from seqcore.annotation.constrained_decoding import suggest_annotation
from seqcore.text.alignment import AnnotatedText
from seqcore.text.annotations import to_annotation, to_token_spans


def test_a_batch_is_completed_as_the_editor_completes_each_sentence(zh):
    items = [
        AnnotatedText("研究生命起源", [(0, 3, None), (3, 4, None), (4, 6, None)]),
        AnnotatedText("研究生命起源", [(0, 2, "PUNCT"), (2, 4, None), (4, 6, "NEW")]),
        AnnotatedText("他们在 图书馆看书。", [(1, 3, "X")]),
        AnnotatedText("du pain", [(0, 2, "ADP", "de"), (0, 2, None, "le"), (3, 7, None)]),
    ]
    expected = {
        index: to_annotation(suggest_annotation(zh, text, to_token_spans(annotation)).sentence)
        for index, (text, annotation) in enumerate(items)
    }
    assert complete_annotations(zh, dict(enumerate(items))) == expected


def test_a_complete_annotation_needs_no_prediction(zh):
    assert complete_annotations(zh, {7: AnnotatedText("你好", [(0, 1, "X"), (1, 2, "_")])}) == {}


def test_a_word_inside_a_character_is_kept_only_in_a_whole_segmentation(zh):
    text = "e\u0301好"
    items = {
        0: AnnotatedText(text, [(0, 1, None)]),
        1: AnnotatedText(text, [(0, 1, "X"), (1, 3, None)]),
    }
    results = complete_annotations(zh, items)
    assert results[0] == []
    assert [(start, end, bool(tag)) for start, end, tag in results[1]] == [
        (0, 1, True),
        (1, 3, True),
    ]
