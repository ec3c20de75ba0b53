import seqcore
from db.schema import Correction
from seqcore.text.annotations import to_annotation, to_sentence
from seqlab.server.editor_api.summaries import build_save_summary
from tests.support.projects import OTHER_ANNOTATION, SHOP_TEXT


def test_a_correction_counts_as_learned_only_once_the_model_predicts_it():
    learner = seqcore.Learner(seqcore.load("zh"))
    [sentence] = learner.analyze(SHOP_TEXT)
    prediction = to_annotation(sentence)
    correction = Correction(annotation=OTHER_ANNOTATION, prediction=prediction)

    summary = build_save_summary(learner, SHOP_TEXT, correction, prediction, 0, 0)
    assert summary.learned == []
    assert not summary.is_prediction_correct

    learner.learn_sentence(to_sentence(SHOP_TEXT, OTHER_ANNOTATION))
    summary = build_save_summary(learner, SHOP_TEXT, correction, prediction, 0, 0)
    assert "".join(fix.text for fix in summary.learned) == SHOP_TEXT
