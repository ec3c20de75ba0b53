from seqcore.annotation.agreement import (
    compute_disagreement,
    compute_majority,
    compute_pooled_f1,
    iter_boundary_items,
    iter_tag_items,
)
from seqcore.annotation.coefficients import compute_agreement
from seqcore.text.annotations import TokenSpan

TEXT = "研究生命"
ANNOTATIONS = {
    1: [(0, 2, "VERB"), (2, 4, "NOUN")],
    2: [(0, 2, "NOUN"), (2, 4, "NOUN")],
    3: [(0, 3, "NOUN"), (3, 4, "NOUN")],
}


def test_boundary_items_have_each_raters_choice():
    assert [sum(item.values()) for item in iter_boundary_items(TEXT, ANNOTATIONS)] == [0, 2, 1]


def test_tag_agreement_covers_only_shared_words():
    assert compute_agreement(list(iter_tag_items(ANNOTATIONS))).observed == 0.5


def test_f1_is_pooled_over_pairs_of_raters():
    assert compute_pooled_f1([ANNOTATIONS], compare_word_spans=True) == 1 / 3
    assert compute_pooled_f1([ANNOTATIONS], compare_word_spans=False) == 1 / 3


def test_majority_has_the_most_frequent_boundaries_and_tags():
    assert compute_majority(TEXT, ANNOTATIONS) == [TokenSpan(0, 2, "VERB"), TokenSpan(2, 4, "NOUN")]


def test_disagreement_counts_differing_tokens():
    same_segmentation = {1: ANNOTATIONS[1], 2: ANNOTATIONS[2]}
    assert compute_disagreement(same_segmentation) == 1
    assert compute_disagreement(ANNOTATIONS) > 1


def test_an_unknown_tag_is_no_disagreement():
    untagged = [(0, 2, None), (2, 4, None)]
    assert compute_disagreement({1: ANNOTATIONS[1], 2: untagged}) == 0
    assert compute_disagreement({1: ANNOTATIONS[3], 2: untagged}) == 2
