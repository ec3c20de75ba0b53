import os
import shutil
import sys

import pytest

import seqcore
from seqlab.services import base_models, retraining
from tests.support.projects import SHOP_TEXT


def test_a_project_with_no_starter_learns_from_blank_models(create_driver):
    driver = create_driver("Deutsch", "spaced", "own", tags={"N": "Nomen"}, words="zum Beispiel")
    model = driver.load_model()
    assert model.get_learner().analyze("zum Beispiel so.")[0].words == ["zum Beispiel", "so."]

    driver.import_text("der/ART Hund/n lacht/V\ndie/ART Katze/n weint/V", accepted=True)
    assert list(driver.reload_project().tags) == ["N", "ART", "V"]
    assert model.get_learner().tag([["der", "Katze", "lacht"]]) == [["ART", "N", "V"]]

    retraining.retrain_project(model, with_corpus=True)
    assert driver.load_model().get_learner().tag([["die", "Hund", "weint"]]) == [["ART", "N", "V"]]


def test_a_base_model_from_a_directory_is_copied_into_the_project(create_driver, tmp_path):
    learner = seqcore.Learner(seqcore.load("zh-seg"))
    learner.learn(["青禾书店", "开", "门了"])
    model_directory = tmp_path / "custom"
    seqcore.save(learner, model_directory)
    driver = create_driver("p", "zh", "upos", str(model_directory))
    model_directory.rename(tmp_path / "moved")
    base = base_models.load_base(driver.database, driver.project)
    assert base.segment([SHOP_TEXT]) == learner.segment([SHOP_TEXT])


def test_a_base_model_that_cannot_merge_corrections_is_rejected(create_driver):
    with pytest.raises(seqcore.InputError, match=r"expected a perceptron .* got zh-seg:hmm"):
        create_driver("p", "zh", "upos", "zh-seg:hmm")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems reject such file names")
def test_a_base_model_directory_may_have_a_name_that_is_not_utf_8(create_driver, inputs, tmp_path):
    model_directory = tmp_path / os.fsdecode(b"model\xff")
    shutil.copytree(inputs.parent / "releases/0.1/models/perceptron-upos", model_directory)
    driver = create_driver("p", "zh", "upos", None, str(model_directory))
    assert driver.reload_project().tagger == "model\N{REPLACEMENT CHARACTER}"
