import pytest

from db import corrections, projects, sentences
from seqcore.formats.word_lists import WordList
from seqlab.server.editor_api import handle_request
from seqlab.services import project_management
from tests.support.editor_api import OWNER, EditorClient, get_annotation
from tests.support.projects import list_history

TEXTS = ["青禾书店开门了", "我去青禾书店。", "你好"]  # Their sentence IDs are 1, 2 and 3.
ANNOTATION = [[0, 4, "PROPN"], [4, 6, "VERB"], [6, 7, "PART"]]
FIX = {"text": "青禾书店", "annotation": [[0, 4, "PROPN"]]}


@pytest.fixture
def editor(database, project):
    sentences.add_sentences(database, project.id, TEXTS)
    return EditorClient(OWNER, "editor", project.uid)


def test_open_returns_the_first_pending_sentence_with_its_prediction(editor):
    state = editor.call_action("open")
    assert state["counts"] == {"saved": 0, "waiting": 3, "skipped": 0, "flagged": 0}
    sentence = state["sentence"]
    assert sentence["text"] == TEXTS[0]
    assert sentence["isChinese"]
    assert sentence["proposed"] == get_annotation(sentence)
    assert len(sentence["graphemes"]) == len(TEXTS[0])
    assert editor.open_sentence(999) == sentence


def test_skip_previous_and_requeue_move_through_the_queue(editor):
    assert editor.call_action("previous", sentence=1)["sentence"]["id"] == 1
    state = editor.call_action("skip", sentence=1)
    assert state["sentence"]["id"] == 2
    assert state["counts"]["skipped"] == 1
    assert editor.call_action("previous", sentence=2)["sentence"]["id"] == 1
    assert editor.call_action("requeue")["counts"]["skipped"] == 0
    editor.call_action("skip", 400, sentence=999)


def test_decode_keeps_the_constraints_and_suggests_the_edit_as_a_fix(editor):
    initial_annotation = [[0, 2, "X"], [2, 4, "X"], [4, 7, "X"]]
    content = editor.call_action(
        "decode",
        sentence=1,
        constraints=FIX["annotation"],
        initialAnnotation=initial_annotation,
        offset=0,
    )
    assert get_annotation(content)[0] == [0, 4, "PROPN"]
    assert content["fixes"] == [FIX]


def test_save_is_idempotent_and_reports_what_was_learned(editor):
    prediction = [[0, 2, "X"], [2, 4, "X"], *ANNOTATION[1:]]
    for _attempt in range(2):
        content = editor.save_annotation(
            1, ANNOTATION, uid="save", shown=prediction, proposed=prediction
        )
        assert content["sentence"]["id"] == 2
        assert content["summary"]["learned"] == content["summary"]["fixes"] == [FIX]
        assert content["summary"]["updateId"] == "1-words"
    sentence = editor.open_sentence(1)
    assert sentence["isConfirmed"]
    assert get_annotation(sentence) == ANNOTATION
    assert {word["fixed"] for word in sentence["words"]} == {"tag"}
    assert [entry["uid"] for entry in sentence["history"]] == ["save"]


def test_a_save_from_the_outbox_of_release_0_1_is_accepted(editor, database, project):
    editor.save_annotation(3, [[0, 2, "X"]], uid="1-2-3-4")
    body = (
        '{"uid":"5-6-7-8","sentence":3,"parent":"1-2-3-4","proposed":[[0,1,"PRON"],[1,2,"ADJ"]],'
        '"shown":[[0,2,"X"]],"words":[[0,2,"INTJ"]],"time":1799000000000,"project":"PROJECT"}'
    ).replace("PROJECT", project.uid)
    status, content = handle_request(OWNER, "editor", "save", body.encode())
    assert status == 200
    assert content["summary"]["fixes"] == [{"text": "你好", "annotation": [[0, 2, "INTJ"]]}]
    correction = list_history(database, 3)[-1]
    assert correction.uid == "5-6-7-8"
    assert correction.parent_uid == "1-2-3-4"
    assert correction.annotation == [[0, 2, "INTJ"]]
    assert correction.prediction == [[0, 1, "PRON"], [1, 2, "ADJ"]]


def test_a_save_requires_a_uid(editor):
    content = editor.call_action("save", 400, sentence=1, words=ANNOTATION)
    assert "field uid:" in content["error"]


def test_the_history_has_the_state_of_each_correction(editor):
    editor.save_annotation(3, [[0, 2, "X"]], uid="first")
    editor.save_annotation(3, [[0, 2, "ADJ"]], uid="second", parent="first")
    editor.save_annotation(3, [[0, 2, "NUM"]], uid="third", parent="second")
    assert editor.call_action("undo", uid="third")["sentence"]["id"] == 3
    content = editor.save_annotation(3, [[0, 2, "INTJ"]], uid="stale", parent="first")

    assert content["hasConflict"]
    sentence = content["sentence"]
    assert get_annotation(sentence) == [[0, 2, "ADJ"]]
    assert sentence["conflictingAnnotation"] == [[0, 2, "INTJ"]]
    assert [(entry["state"], entry["isUndoable"]) for entry in sentence["history"]] == [
        ("conflict", False),
        ("reverted", False),
        ("current", True),
        ("superseded", False),
    ]


def test_a_flag_and_a_comment_are_stored(editor):
    assert editor.call_action("flag", sentence=2, isFlagged=True)["counts"]["flagged"] == 1
    assert editor.call_action("comment", sentence=2, comment="店名？") == {}
    sentence = editor.open_sentence(2)
    assert sentence["isFlagged"]
    assert sentence["comment"] == "店名？"


def test_split_and_join_keep_the_unsaved_constraints(editor):
    editor.call_action("split", 400, sentence=1, offset=4, constraints=[[0, 99, "X"]])
    state = editor.call_action("split", sentence=1, offset=4, constraints=[[0, 4, "X"]])
    first_half = state["sentence"]
    assert first_half["text"] == "青禾书店"
    assert get_annotation(first_half) == [[0, 4, "X"]]
    joined = editor.call_action("join", sentence=first_half["id"], constraints=[])["sentence"]
    assert joined["text"] == TEXTS[0]
    assert get_annotation(joined)[0] == [0, 4, "X"]


def test_a_bulk_fix_is_applied_to_an_occurrence_in_another_sentence(editor):
    content = editor.call_action("places", sentence=1, **FIX)
    assert not content["isTruncated"]
    [occurrence] = content["occurrences"]
    assert occurrence["leftContext"] == "我去"
    assert occurrence["rightContext"] == "。"
    assert occurrence["warning"] is None

    content = editor.call_action(
        "apply", sentence=2, uid="u", occurrences=[occurrence["key"]], **FIX
    )
    assert content["appliedCount"] == 1
    assert [2, 6, "PROPN"] in get_annotation(content["sentence"])


def test_occurrences_warn_of_a_stored_annotation_or_a_longer_predicted_word(editor):
    editor.save_annotation(1, ANNOTATION)
    content = editor.call_action("places", text="书", annotation=[[0, 1, "NOUN"]])
    pending, saved = content["occurrences"]
    assert pending["warning"] == "crossing"
    assert saved["warning"] == "conflict"
    assert saved["warningWords"] == [["青禾书店", "PROPN"]]


@pytest.mark.parametrize("annotation", [[], [[0, 1, "X"]], [[0, 2, "X", "form"]]])
def test_a_fix_must_cover_its_text_with_plain_words(editor, annotation):
    editor.call_action("places", text="你好", annotation=[[0, 2, "X"]])
    editor.call_action("places", 400, text="你好", annotation=annotation)


def test_a_sentence_has_the_texts_of_its_neighbours(editor):
    opened = [editor.open_sentence(sentence_id) for sentence_id in (1, 2, 3)]
    assert [sentence["previousText"] for sentence in opened] == [None, *TEXTS[:2]]
    assert [sentence["nextText"] for sentence in opened] == [*TEXTS[1:], None]


def apply_shop_fix(editor, **fields):
    occurrences = editor.call_action("places", **FIX, **fields)["occurrences"]
    keys = [occurrence["key"] for occurrence in occurrences]
    return editor.call_action("apply", uid="fix", occurrences=keys, **FIX)


def test_undo_goes_back_through_every_kind_of_step(editor):
    apply_shop_fix(editor)
    [entry] = editor.open_sentence(1)["history"]
    assert (entry["isUndoable"], entry["sentenceCount"]) == (True, 2)
    editor.save_annotation(1, ANNOTATION, uid="save", parent="fix")
    editor.call_action("join", sentence=2, uid="join", constraints=[])
    state = editor.call_action("split", sentence=1, uid="split", offset=4, constraints=[])
    assert state["undoSteps"] == [
        {"uid": "split", "kind": "split", "sentenceCount": 2, "text": TEXTS[0]},
        {"uid": "join", "kind": "join", "sentenceCount": 2, "text": TEXTS[1] + TEXTS[2]},
        {"uid": "save", "kind": "save", "sentenceCount": 1, "text": TEXTS[0]},
        {"uid": "fix", "kind": "fix", "sentenceCount": 2, "text": FIX["text"]},
    ]
    assert "Nothing was undone" in editor.call_action("undo", 400, uid="save")["error"]

    state = editor.call_action("undo", uid="split", sentence=state["sentence"]["id"])
    assert [entry["uid"] for entry in state["sentence"]["history"]] == ["save", "fix"]
    assert state["sentence"]["parentUid"] == "save"
    for expected_id in (2, 1, 1):
        state = editor.call_action("undo", uid=state["undoSteps"][0]["uid"])
        assert state["sentence"]["id"] == expected_id
    assert state["undoSteps"] == []
    assert state["counts"] == {"saved": 0, "waiting": 3, "skipped": 0, "flagged": 0}


def test_a_skipped_draft_is_saved_with_its_edit_and_a_later_bulk_fix(editor):
    editor.call_action("skip", sentence=1)
    apply_shop_fix(editor, sentence=2)
    reopened = get_annotation(editor.open_sentence(1))
    draft = [[0, 2, "X"], [2, 4, "X"], [4, 7, "INTJ"]]
    content = editor.save_annotation(1, draft, shown=reopened, edited=[[4, 7]])
    assert not content["hasConflict"]
    assert get_annotation(editor.open_sentence(1)) == [[0, 4, "PROPN"], [4, 7, "INTJ"]]


def test_the_summary_omits_a_tag_that_was_only_removed(editor):
    prediction = editor.open_sentence(3)["proposed"]
    untagged = [[start, end, "_"] for start, end, _tag in prediction]
    summary = editor.save_annotation(3, untagged, proposed=prediction)["summary"]
    assert summary["learned"] == []
    assert not summary["isPredictionCorrect"]


def test_the_known_tags_of_a_partly_tagged_sentence_are_learned(database):
    project = project_management.create_project(
        database, "names", "zh", "own", tags={"PER": "", "LOC": ""}
    )
    editor = EditorClient(OWNER, "editor", project.uid)
    sentences.add_sentences(database, project.id, ["小林在北京工作。"])
    words = [[0, 2, "PER"], [2, 3, "_"], [3, 5, "LOC"], [5, 7, "_"], [7, 8, "_"]]
    content = editor.save_annotation(1, words, proposed=editor.open_sentence(1)["proposed"])
    [example] = corrections.list_examples(database, project.id)
    assert example.sentence.tags == ["PER", None, "LOC", None, None]
    assert content["summary"]["learned"] == [
        {"text": "小林", "annotation": [[0, 2, "PER"]]},
        {"text": "北京", "annotation": [[0, 2, "LOC"]]},
    ]


def test_always_replaces_the_entry_of_its_word_in_the_word_list(editor, database, project):
    project_management.update_project(database, project, words="青禾书店 5 n\n云计算")
    assert editor.call_action("always", sentence=1, word="青禾书店", tag="N1") == {}
    editor.call_action("always", 400, sentence=1, word=" ", tag="X")
    editor.call_action("always", 400, sentence=1, word="长" * 65, tag="X")
    stored = projects.get_project(database, project.id)
    tags_by_word = WordList.from_text(stored.words, "").get_tags_by_word()
    assert tags_by_word == {
        "云计算": "",
        "青禾书店": "N1",
    }
    assert len(stored.words.splitlines()) == 2
    assert stored.tags == {"N1": ""}
    assert [2, 6, "N1"] in get_annotation(editor.open_sentence(2))
