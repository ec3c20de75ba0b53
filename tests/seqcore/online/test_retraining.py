import pytest

from seqcore import Learner, Sentence
from seqcore.models import blank
from seqcore.online.base_retraining import MIN_TRAINING_COUNT
from seqcore.online.retraining import (
    MIN_HOLDOUT_COUNT,
    compare_held_out,
    fit_learner,
    select_held_out,
)


def make_sentences(count, tag="NEW"):
    return [
        Sentence.from_words(["the", "blick", str(i)], ["DET", tag, "NUM"]) for i in range(count)
    ]


@pytest.fixture(scope="module")
def corrected(en):
    """A model that makes one edit fewer than `en` in each result of `make_sentences`."""
    learner = Learner(en)
    learner.fit(make_sentences(30)[20:])
    return learner


def test_the_newest_fifth_of_the_different_sentences_is_held_out():
    sentences = make_sentences(MIN_HOLDOUT_COUNT)
    assert select_held_out(sentences) == sentences[-2:]
    assert select_held_out(sentences[1:] * 3) == []
    [correction] = make_sentences(1, "NOUN")
    assert select_held_out([*sentences, correction]) == [sentences[-1], correction]


@pytest.mark.parametrize(("count", "is_significant"), [(3, False), (5, False), (6, True)])
def test_a_model_is_worse_or_better_only_on_enough_sentences(en, corrected, count, is_significant):
    loss_report = compare_held_out(corrected, en, make_sentences(count))
    assert loss_report["held_out"]["sentences"] == count
    assert loss_report["held_out"]["before"] == {"edits": 0, "right": 100}
    assert loss_report["held_out"]["after"] == {"edits": 33.33, "right": 0}
    assert (loss_report["worse"], loss_report["better"]) == (is_significant, False)
    gain_report = compare_held_out(en, corrected, make_sentences(count))
    assert (gain_report["worse"], gain_report["better"]) == (False, is_significant)


def test_a_small_difference_over_many_sentences_is_not_significant(en, corrected):
    agreeing_with_base = en.tagger.retag(make_sentences(9))
    report = compare_held_out(corrected, en, make_sentences(11) + agreeing_with_base)
    assert report["held_out"]["after"]["edits"] > report["held_out"]["before"]["edits"]
    assert (report["worse"], report["better"]) == (False, False)


def test_equal_models_are_neither_worse_nor_better(en):
    report = compare_held_out(en, en, make_sentences(20))
    assert (report["worse"], report["better"]) == (False, False)


def test_corrections_outweigh_a_larger_corpus_in_new_contexts(en):
    nouns = "dog cat house road book idea plan door city tree song game".split()
    corpus = [
        Sentence.from_words([verb, "blick", noun], ["VERB", "ADJ", "NOUN"])
        for verb in "see take find like want need keep lose show miss".split()
        for noun in nouns
    ]
    corrections = [
        Sentence.from_words([verb, "blick", noun], ["VERB", "DET", "NOUN"])
        for verb in ("sell", "read", "wash", "eat")
        for noun in ("car", "letter", "shirt", "cake", "bag")
    ]
    fitted = fit_learner(en, corrections, [corpus, corpus])
    assert fitted.base.tag([["open", "blick", "window"]]) == [["VERB", "DET", "NOUN"]]


@pytest.mark.parametrize(
    ("count", "tag", "is_trained"),
    [
        (MIN_TRAINING_COUNT, "NEW", True),
        (MIN_TRAINING_COUNT - 1, "NEW", False),
        (MIN_TRAINING_COUNT, None, False),
    ],
)
def test_a_blank_base_is_trained_only_on_enough_fully_tagged_sentences(count, tag, is_trained):
    sentences = make_sentences(count, tag)
    fitted = fit_learner(blank.blank_tagger("upos", spaced=True), sentences, [[]])
    assert ("_" not in fitted.base.metadata.labels) == is_trained
    assert fitted.learner.tag([["the", "other", "7"]])[0][::2] == ["DET", "NUM"]
