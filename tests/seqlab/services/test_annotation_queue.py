from db import sentences
from seqlab.services import project_management
from seqlab.services.annotation_queue import AnnotationQueue
from tests.support.projects import SHOP_ANNOTATION


def test_uncertainty_sampling_postpones_a_near_duplicate(driver, database):
    rare_text = "囧槑烎兲氼砳嫑忈炛巭孬嘦勥"
    texts = ["我们是学生。", rare_text, rare_text + "巭", "他在研究生命。"]
    sentences.add_sentences(database, driver.id, texts)
    project_management.update_project(database, driver.project, uncertainty_sampling=True)
    project = driver.reload_project()
    queue = AnnotationQueue(driver.load_model())

    selected_ids = []
    sentence = None
    while sentence := queue.select_next(project, sentence):
        selected_ids.append(sentence.id)
        sentences.skip_sentence(database, sentence.id)
    assert {selected_ids[0], selected_ids[3]} == {2, 3}
    assert selected_ids[1:3] == [4, 1]


def test_a_save_reports_how_many_pending_predictions_it_changed(driver, database, project_model):
    sentences.add_sentences(database, driver.id, ["青禾书店开门了吗", "青禾书店开门了！"])
    sentence = sentences.find_sentence(database, driver.id, 1)
    changed_count, pool_size = AnnotationQueue(project_model).measure_save_effect(
        driver.project, sentence, lambda: driver.save_annotation(SHOP_ANNOTATION)
    )
    assert (changed_count, pool_size) == (2, 4)
