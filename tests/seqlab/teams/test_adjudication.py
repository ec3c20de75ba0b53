"""From a team's annotations to the adjudicated corpus."""

import io
from unittest.mock import Mock

import pytest

from db import annotators, corrections, deletion_counts, projects
from seqcore.errors import InputError
from seqlab.server.editor_api import review
from seqlab.services import (
    annotator_import,
    app_state,
    archives,
    corpus_import,
    shares,
    team_adjudication,
    team_annotations,
)
from tests.support.projects import ProjectDriver
from tests.support.teams import SHOP, SHOP_TEXT, TEXTS, Member, format_words

ANN_SHOP = "青禾/PROPN 书店/NOUN 开门/VERB 了/PART"
FINAL_SHOP = "青/ADJ 禾书店/NOUN 开门/VERB 了/X"
BOOKS = "书店/NOUN 很/ADV 大/ADJ"


def export_lines(driver, annotator=None):
    return driver.export_corpus("slash", annotator=annotator).files[""].decode().splitlines()


def list_votes(sentence):
    return [
        (vote["names"], format_words(sentence, vote["annotation"])) for vote in sentence["votes"]
    ]


@pytest.fixture
def dispute(owner, ann):
    """The owner and Ann disagree on the first sentence, and agree on the second."""
    for member, shop in [(owner, SHOP), (ann, ANN_SHOP)]:
        member.save_words(BOOKS)
        member.save_words(shop)


@pytest.mark.usefixtures("dispute")
def test_the_dispute_comes_first_with_names_and_comments(ann, reviewer):
    ann.call_action("comment", sentence=ann.find_id(SHOP_TEXT), comment="two words")
    state = reviewer.call_action("open")
    assert state["counts"] == {"saved": 0, "waiting": 2}
    assert list_votes(state["sentence"]) == [(["Owner"], SHOP), (["Ann"], ANN_SHOP)]
    assert state["sentence"]["metadata"] == [["Ann", "two words"]]
    assert state["undoSteps"] == []


@pytest.mark.usefixtures("dispute")
def test_an_adjudication_is_exported_and_learned_and_keeps_both_annotations(owner, reviewer):
    result = owner.driver.export_corpus("slash")
    assert (result.files[""].decode(), result.disputed_count) == (f"{BOOKS}\n", 1)
    reviewer.save_words(FINAL_SHOP, uid="final")
    assert export_lines(owner.driver) == [FINAL_SHOP, BOOKS]
    assert export_lines(owner.driver, "owner") == [SHOP, BOOKS]
    assert export_lines(owner.driver, "ann") == [ANN_SHOP, BOOKS]
    sentence = owner.open_text(SHOP_TEXT)
    assert format_words(sentence, sentence["proposed"]) == FINAL_SHOP

    assert reviewer.call_action("undo", uid="final")["counts"] == {"saved": 0, "waiting": 2}
    assert export_lines(owner.driver) == [BOOKS]
    assert export_lines(owner.driver, "owner") == [SHOP, BOOKS]


@pytest.mark.usefixtures("dispute")
def test_later_edits_revise_the_adjudication_and_not_the_owners_annotation(owner, ann, reviewer):
    reviewer.save_words(ANN_SHOP)
    owner.save_words(FINAL_SHOP)
    owner.driver.apply_fix("开门", [(0, 2, "NOUN")])
    ann.save_words(SHOP)
    owner.change_boundary("split", SHOP_TEXT, offset=4)
    assert export_lines(owner.driver) == ["青/ADJ 禾书店/NOUN", "开门/NOUN 了/X", BOOKS]
    assert " ".join(export_lines(owner.driver, "owner")) == f"{SHOP} {BOOKS}"


def test_sentences_are_compared_across_different_splits_and_joins(owner, ann, bo, reviewer):
    owner.change_boundary("join", SHOP_TEXT)
    owner.change_boundary("split", SHOP_TEXT + TEXTS[1], offset=4)
    owner.save_words("青禾书店/PROPN")
    owner.save_words(f"开门/VERB 了/PART {BOOKS}")
    ann.save_words(ANN_SHOP)
    ann.save_words(BOOKS)
    bo.change_boundary("join", SHOP_TEXT)
    bo.save_words("青禾/X 书店开门/X 了书店/X 很大/X")
    assert list_votes(reviewer.open_text("青禾书店")) == [
        (["Owner"], "青禾书店/PROPN"),
        (["Ann"], "青禾/PROPN 书店/NOUN"),
        (["Bo"], "青禾/X 书店/X"),
    ]
    assert list_votes(reviewer.open_text("开门了书店很大")) == [
        (["Owner", "Ann"], f"开门/VERB 了/PART {BOOKS}"),
        (["Bo"], "开门/X 了书店/X 很大/X"),
    ]
    assert export_lines(owner.driver, "Bo") == ["青禾/X 书店开门/X 了书店/X 很大/X"]


def test_undisputed_sentences_are_approved_in_one_step(owner, ann, bo, reviewer, database):
    shares.set_division(database, owner.driver.id, 25, owner_has_share=False)
    ann.save_words("青禾书店/BRAND 开门了/VERB")  # Bo has it too, and has not answered
    ann.save_words("书店/SHOP 很/ADV 大/ADJ")
    assert team_adjudication.accept_undisputed(database, owner.driver.id, "me") == 1
    assert team_adjudication.accept_undisputed(database, owner.driver.id, "me") == 0
    [example] = corrections.list_latest_examples(database, owner.driver.id)
    assert example.sentence.tags == ["SHOP", "ADV", "ADJ"]
    assert list(owner.driver.reload_project().tags) == ["SHOP"]
    assert shares.measure_share(database, owner.driver.id).done_count == 0
    [step] = reviewer.call_action("open")["undoSteps"]
    reviewer.call_action("undo", uid=step["uid"])
    assert corrections.list_latest_examples(database, owner.driver.id) == []


def test_a_tag_that_only_an_annotator_has_can_be_approved(owner, ann, reviewer, database):
    shares.set_division(database, owner.driver.id, 100, owner_has_share=False)
    ann.save_words("青禾书店/BRAND 开门了/VERB")
    assert format_words(reviewer.open_sentence()) == "青禾书店/BRAND 开门了/VERB"


def import_file(driver, name, text):
    upload = corpus_import.parse_upload(driver.project, text.encode(), "colleague.txt")
    return annotator_import.import_annotations(driver.database, driver.id, name, [upload])


def test_a_colleagues_file_annotates_the_same_sentences(owner, database):
    owner.save_words(SHOP)
    owner.save_words(BOOKS)
    text = "书店 很 大\n别的 句子\n青禾 书店 开门 了\n"
    assert import_file(owner.driver, "Cy", text) == ("Cy", 2, ["别的句子"])
    assert import_file(owner.driver, "cy", text).sentence_count == 2
    assert deletion_counts.count_project_content(database, owner.driver.id) == (4, 4, 0, 1)
    # Words without tags contradict no tag.
    assert export_lines(owner.driver) == [BOOKS]
    exported = owner.driver.export_corpus("text", annotator="Cy").files[""].decode()
    assert exported == "青禾 书店 开门 了\n书店 很 大\n"


@pytest.mark.parametrize(
    ("text", "message"), [("别的/X 句子/X", "annotates none"), (SHOP_TEXT, "got raw text")]
)
def test_a_file_without_matching_annotations_adds_no_annotator(owner, database, text, message):
    with pytest.raises(InputError, match=message):
        import_file(owner.driver, "Cy", text)
    assert annotators.list_annotators(database, owner.driver.id) == []


@pytest.mark.usefixtures("dispute")
def test_an_archive_keeps_the_team_and_its_copy_is_independent(owner, ann, reviewer, database):
    reviewer.save_words(FINAL_SHOP)
    content = archives.create_archive(database, owner.driver.project)
    restored = archives.restore_archive(database, io.BytesIO(content), "a.seqlab", "copy")
    copy = ProjectDriver(database, restored)
    app_state.delete_project(owner.driver.project)
    assert projects.find_project(database, uid=ann.target_uid) is None
    assert export_lines(copy) == [FINAL_SHOP, BOOKS]
    assert export_lines(copy, "owner") == [SHOP, BOOKS]
    assert export_lines(copy, "Ann") == [ANN_SHOP, BOOKS]
    [annotator] = annotators.list_annotators(database, copy.id)
    assert Member.from_annotator(database, annotator).list_pending() == TEXTS[2:]


@pytest.mark.usefixtures("dispute")
def test_deleting_an_annotator_keeps_the_adjudication(owner, ann, reviewer, database):
    reviewer.save_words(FINAL_SHOP)
    app_state.delete_annotator(ann.annotator)
    assert team_annotations.list_sentences(database, owner.driver.id) == []
    assert export_lines(owner.driver) == [FINAL_SHOP, BOOKS]
    with pytest.raises(InputError, match="unknown annotator 'Ann': expected one of owner"):
        export_lines(owner.driver, "Ann")


@pytest.mark.usefixtures("dispute")
def test_the_editor_opens_once_with_the_sentences_that_the_page_has_read(
    reviewer, database, monkeypatch
):
    project = reviewer.driver.project
    review.prepare_queue(project, team_annotations.list_sentences(database, project.id))
    list_sentences = Mock(wraps=team_annotations.list_sentences)
    monkeypatch.setattr(team_annotations, "list_sentences", list_sentences)
    for expected_count in (0, 1):
        assert reviewer.open_sentence()["text"] == SHOP_TEXT
        assert list_sentences.call_count == expected_count
