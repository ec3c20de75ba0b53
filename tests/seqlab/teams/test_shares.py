"""Who annotates which sentences."""

from collections import Counter

import pytest

from db import imported_documents
from seqcore.errors import InputError
from seqlab.services import document_removal, shares, teams
from tests.support.teams import SHOP, SHOP_TEXT, TEXTS, add_member

MORE_TEXTS = [f"这是第{number}句。" for number in range(16)]


def divide_sentences(owner, overlap_percent, *, owner_has_share=True):
    driver = owner.driver
    shares.set_division(
        driver.database, driver.id, overlap_percent, owner_has_share=owner_has_share
    )


def count_members_by_text(*members):
    return Counter(text for member in members for text in member.list_pending())


def test_everyone_gets_all_sentences_and_their_metadata_by_default(owner, ann):
    owner.driver.import_with_metadata({"天气好": {"genre": "news"}})
    assert ann.list_pending() == owner.list_pending() == [*TEXTS, "天气好"]
    assert ann.open_text("天气好")["metadata"] == [["genre", "news"]]


@pytest.mark.parametrize("is_added_later", [False, True])
def test_the_overlap_goes_to_everyone_and_the_rest_is_divided_evenly(
    owner, ann, bo, is_added_later
):
    if is_added_later:
        divide_sentences(owner, 25)
        for text in MORE_TEXTS:
            shares.add_sentences(owner.driver.database, owner.driver.id, [text])
    else:
        owner.driver.import_text("\n".join(MORE_TEXTS), "more.txt")
        divide_sentences(owner, 25)
    assert Counter(count_members_by_text(owner, ann, bo).values()) == {3: 5, 1: 15}
    for member in (owner, ann, bo):
        assert member.call_action("open")["counts"]["waiting"] == 10


def test_the_editor_moves_within_the_share(owner, ann, bo):
    divide_sentences(owner, 0, owner_has_share=False)
    assert (ann.list_pending(), bo.list_pending()) == (TEXTS[::2], TEXTS[1::2])
    following = ann.save_words(SHOP)["sentence"]
    assert (following["text"], following["previousText"]) == (TEXTS[2], TEXTS[1])
    assert ann.call_action("previous", sentence=following["id"])["sentence"]["text"] == SHOP_TEXT
    assert owner.list_pending() == TEXTS


def test_a_save_from_a_tab_that_predates_a_new_division_is_kept(owner, ann):
    divide_sentences(owner, 0)
    assert SHOP_TEXT not in ann.list_pending()
    ann.save_words(SHOP)
    assert ann.driver.list_sentences(statuses=["corrected"]) == [(SHOP, "corrected")]


def test_a_removal_keeps_the_work_and_passes_the_rest_on(owner, ann, bo, database):
    divide_sentences(owner, 0, owner_has_share=False)
    ann.save_words(SHOP)
    teams.set_membership(database, ann.annotator, is_member=False)
    assert (ann.list_pending(), bo.list_pending()) == ([], TEXTS[1:])
    assert owner.driver.export_text("slash") == f"{SHOP}\n"
    teams.set_membership(database, ann.annotator, is_member=True)
    assert count_members_by_text(ann, bo) == Counter(TEXTS[1:])


def test_a_deleted_annotators_sentences_are_divided_again(owner, ann, bo, database):
    divide_sentences(owner, 0, owner_has_share=False)
    ann.save_words(SHOP)
    teams.set_membership(database, ann.annotator, is_member=False)
    teams.delete_annotator(database, ann.annotator)
    assert bo.list_pending() == TEXTS


def test_removing_a_file_keeps_what_an_annotator_has_worked_on(owner, ann, bo, database):
    ann.save_words(SHOP)
    bo.change_boundary("split", TEXTS[2], offset=2)
    [document] = imported_documents.list_documents(database, owner.driver.id)
    assert document_removal.count_removable(database, owner.driver.id, document.id) == (2, 2)
    document_removal.delete_document(database, owner.driver.id, document.id)
    assert owner.list_pending() == [SHOP_TEXT, TEXTS[2]]
    assert ann.list_pending() == [TEXTS[2]]
    assert bo.list_pending() == [SHOP_TEXT, TEXTS[2][:2], TEXTS[2][2:]]


@pytest.mark.parametrize(
    ("name", "message"),
    [(" ａnn ", "already has"), ("Owner", "stands for the owner"), (" ", "1 to 40 visible")],
)
def test_an_ambiguous_name_is_refused(owner, ann, name, message):
    with pytest.raises(InputError, match=message):
        add_member(owner.driver, name)
