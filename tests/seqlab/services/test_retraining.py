import pytest

from db import versions
from seqlab.services.base_models import MissingCorpusError
from seqlab.services.retraining import (
    activate_version,
    compare_versions,
    describe_trial,
    retrain_project,
)
from tests.support.projects import OTHER_ANNOTATION, SHOP_ANNOTATION, predict_shop_text
from tests.support.small_corpus import has_learned_corpus, install_corpus, sqlite_only


@pytest.fixture
def corpus_path(tmp_path, monkeypatch):
    return install_corpus(tmp_path, monkeypatch)


def import_tagged_sentences(driver, tag, numbers):
    """Import one accepted sentence for each of `numbers`, in which 他 has `tag`."""
    lines = [f"他/{tag} 有/VERB {number}/NUM" for number in numbers]
    driver.import_text("\n".join(lines), accepted=True)


def test_each_version_can_be_activated_and_survives_a_restart(driver, database, project_model):
    base_prediction = predict_shop_text(project_model)
    driver.save_annotation(SHOP_ANNOTATION)
    assert predict_shop_text(project_model) == SHOP_ANNOTATION != base_prediction

    retrain_project(project_model)
    retrained, online = versions.list_versions(database, driver.id)
    assert (online.kind, retrained.kind) == ("online", "retrained")
    assert retrained.report["starter"]["right"] == 0
    assert retrained.report["after"]["right"] == 100

    driver.save_annotation(OTHER_ANNOTATION)
    predictions = {2: SHOP_ANNOTATION, 0: base_prediction, 3: OTHER_ANNOTATION, 1: SHOP_ANNOTATION}
    for version_number, expected in predictions.items():
        activate_version(project_model, version_number)
        assert predict_shop_text(project_model) == expected
        assert predict_shop_text(driver.load_model()) == expected

    report = compare_versions(project_model, 2, 3)
    assert (report["before"]["right"], report["after"]["right"], report["changed"]) == (0, 100, 1)


def test_a_save_during_retraining_is_learned_on_top_of_the_version(driver, project_model):
    driver.save_annotation([(0, 2, "X")], sentence_id=3)
    retrain_project(
        project_model, lambda _fraction: driver.save_annotation(SHOP_ANNOTATION, uid="b")
    )
    assert predict_shop_text(project_model) == SHOP_ANNOTATION
    assert project_model.count_since_version() == 1


@pytest.mark.parametrize("with_corpus", [False, True])
@pytest.mark.parametrize("sentence_id", [1, 2])
@sqlite_only
def test_retraining_keeps_the_newer_of_two_contradictory_corrections(
    driver, corpus_path, sentence_id, with_corpus
):
    driver.import_text("青禾/PROPN 书店/NOUN 开门/VERB 了/AUX\n" * 2, accepted=True)
    annotation = [(0, 4, "PROPN"), (4, 6, "VERB"), (6, 7, "AUX")]
    driver.save_annotation(annotation, sentence_id)
    model = driver.load_model()
    version = retrain_project(model, with_corpus=with_corpus)
    assert driver.reload_project().version == version.number
    assert predict_shop_text(model) == annotation
    assert predict_shop_text(driver.load_model()) == annotation


def test_no_gain_is_reported_for_what_the_model_in_use_has_learned(driver):
    import_tagged_sentences(driver, "X", range(40))
    fractions = []
    report = retrain_project(driver.load_model(), fractions.append).report
    assert report["starter"]["right"] == 0
    assert report["held_out"]["sentences"] == 8
    assert report["held_out"]["before"] == report["held_out"]["after"] == {"edits": 0, "right": 100}
    assert "chance" in describe_trial(report)
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1


@pytest.mark.parametrize("is_retrained", [False, True])
def test_neither_compared_model_has_learned_the_held_out_sentences(driver, is_retrained):
    import_tagged_sentences(driver, "PRON", range(8))
    driver.import_text("她/X 说/X\n它/SYM 跑/SYM", accepted=True)
    model = driver.load_model()
    if is_retrained:
        retrain_project(model)
    report = retrain_project(model).report
    assert report["before"]["right"] == report["after"]["right"] == 100
    assert report["held_out"]["before"]["right"] == report["held_out"]["after"]["right"] == 0


@pytest.mark.parametrize(("held_out_count", "is_worse"), [(3, False), (8, True)])
def test_a_version_is_held_back_only_if_it_is_significantly_worse(driver, held_out_count, is_worse):
    # The rollback makes the model in use ignore the wrong tags, which retraining learns.
    import_tagged_sentences(driver, "X", range(4 * held_out_count))
    model = driver.load_model()
    activate_version(model, 0)
    import_tagged_sentences(driver, "PRON", range(100, 100 + held_out_count))
    version = retrain_project(model)
    held_out = version.report["held_out"]
    assert (held_out["before"]["right"], held_out["after"]["right"]) == (100, 0)
    assert version.report["worse"] == is_worse
    assert driver.reload_project().version == (0 if is_worse else version.number)


@sqlite_only
def test_retraining_with_the_corpus_learns_it(driver, project_model, corpus_path):
    driver.save_annotation(SHOP_ANNOTATION)
    retrain_project(project_model, with_corpus=True)
    restarted_model = driver.load_model()
    assert predict_shop_text(restarted_model) == SHOP_ANNOTATION
    assert has_learned_corpus(restarted_model)

    corpus_path.unlink()
    with pytest.raises(MissingCorpusError, match="zh_gsdsimp is not downloaded"):
        retrain_project(project_model, with_corpus=True)


@sqlite_only
def test_a_report_says_why_nothing_was_held_out(driver, corpus_path):
    import_tagged_sentences(driver, "X", range(9))
    model = driver.load_model()
    assert "takes 10 different saved sentences" in describe_trial(retrain_project(model).report)
    import_tagged_sentences(driver, "X", [9])
    retrain_project(model, with_corpus=True)
    corpus_path.unlink()
    assert "takes the base model’s corpus" in describe_trial(retrain_project(model).report)
