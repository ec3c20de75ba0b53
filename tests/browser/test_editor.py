import pytest
from playwright.sync_api import expect

from tests.support.browser import BrowserUser, create_stable_page

pytestmark = pytest.mark.usefixtures("project_cleanup")

IME_KEY_CODE = 229


def get_storage_prefix(server):
    """Return the prefix of the Chinese project's keys in the browser's storage."""
    [(uid,)] = server.query_database("SELECT uid FROM projects WHERE name = 'zh'")
    return f"seqlab/{uid}"


def test_an_edit_decodes_the_following_words_and_can_be_undone(user):
    user.open_editor("他研究生命的起源")
    initial_text = user.get_tagged_text()
    user.press_keys("End", *"sym", "Home", "ArrowRight", "Shift+ArrowRight")
    assert user.get_words() == ["他", "研究生", "命", "的", "起源"]
    assert user.get_words(".edited") == ["研究生", "起源"]
    assert user.get_words(".changed")[0] == "命"
    assert user.get_tagged_text().endswith("起源/SYM")
    user.press_keys("2")
    assert user.get_words()[1:3] == ["研究", "生命"]
    user.press_keys("+")
    assert user.get_words()[1] == "研究生命"
    user.press_keys(*["Control+z"] * 5)
    assert user.get_tagged_text() == initial_text


def test_rapid_saves_are_each_stored_once(user):
    texts = [f"第{class_number}班今天上课。" for class_number in range(1, 22)]
    user.open_editor("".join(texts))
    user.press_keys(*["Enter"] * 20)
    assert [len(user.get_saved_annotations(text)) for text in texts] == [1] * 20 + [0]


def test_rapidly_typed_tags_and_an_uncommitted_tag_are_saved(user):
    user.open_editor("red cats run")
    user.page.keyboard.type("cc pron int")  # "r" and "c" are also Streamlit's shortcuts.
    user.click_element("Save and next")
    user.wait_until_idle()
    assert user.get_saved_annotations("red cats run") == ["red/CCONJ cats/PRON run/INTJ"]


def test_an_unknown_tag_blocks_the_save_until_it_is_confirmed(user):
    user.open_editor("Typo here")
    user.page.keyboard.type("nuon ")
    user.click_element("Save and next")
    expect(user.editor).to_contain_text("No such tag yet")
    assert user.get_saved_annotations("Typo here") == []


def test_skipping_stores_no_annotation(user):
    user.open_editor("先跳过。再保存。")
    user.press_keys("x", "ArrowRight", "]", "Enter")
    assert user.get_saved_annotations("先跳过。") == []
    assert len(user.get_saved_annotations("再保存。")) == 1


def test_touch_input_edits_graphemes_of_several_code_units(create_user):
    user = create_user(has_touch=True, viewport={"width": 1000, "height": 900})
    graphemes = ["𠮷", "田", "说", "👩‍🔬", "很", "忙"]
    text = "".join(graphemes)
    user.open_editor(text)
    assert user.page.locator(".character").all_text_contents() == graphemes
    user.page.locator(".grapheme").nth(3).tap()
    user.page.locator(".expand").tap()
    user.page.locator(".choice", has_text="INTJ").tap()
    user.page.locator(".save").tap()
    user.wait_until_idle()
    assert user.get_saved_annotations(text)[0].startswith("𠮷田说👩‍🔬/INTJ 很")


def test_a_word_cannot_be_merged_across_a_record_separator(user, server):
    user.open_editor("甲 乙")
    server.query_database("UPDATE sentences SET text = ?", "甲\x1e乙")
    user.page.reload()
    user.wait_until_idle()
    user.press_keys("+")
    expect(user.page.locator(".notice")).to_have_text("A word cannot contain a line break.")
    assert user.get_words() == ["甲", "乙"]


def test_input_method_keys_run_no_command_and_can_enter_a_new_tag(user):
    user.open_editor("三本书")
    initial_text = user.get_tagged_text()
    user.page.get_by_label("Find or add a tag").click()
    devtools = user.page.context.new_cdp_session(user.page)
    composition = {"text": "liang", "selectionStart": 5, "selectionEnd": 5}
    devtools.send("Input.imeSetComposition", composition)
    for key in ("2", "Enter"):
        event = {"type": "rawKeyDown", "key": key, "windowsVirtualKeyCode": IME_KEY_CODE}
        devtools.send("Input.dispatchKeyEvent", event)
    devtools.send("Input.insertText", {"text": "数量"})
    expect(user.page.locator(".choice.selected")).to_have_text("数量Add as a new tag")
    assert user.get_saved_annotations("三本书") == []
    assert user.get_words(".edited") == []

    user.press_keys("Enter", "Enter")
    assert user.get_saved_annotations("三本书") == [initial_text.replace("NUM", "数量")]
    user.tag_text("三本书")
    assert "三/数量" in user.get_tagged_text()


def test_a_draft_survives_a_reload_and_a_resent_save_is_stored_once(user):
    def drop_response(route):
        route.fetch()
        route.abort()

    user.page.route("**/editor/save", drop_response)
    user.open_editor("明天放假")
    user.press_keys("3")
    user.page.reload()
    expect(user.editor).to_contain_text("Edits not saved yet")
    assert user.get_words() == ["明天放", "假"]

    user.press_keys("Enter")
    expect(user.editor).to_contain_text("Not saved yet")
    user.page.unroute_all(behavior="wait")
    user.page.reload()
    expect(user.editor).to_contain_text("No sentence is waiting")
    assert len(user.get_saved_annotations("明天放假")) == 1


def test_an_outbox_and_a_draft_from_release_0_1_are_restored(user, server):
    user.open_editor("你好。再见。")
    prefix = get_storage_prefix(server)
    [(first_id,), (second_id,)] = server.query_database("SELECT id FROM sentences ORDER BY id")
    save = (
        '{"uid":"1-2-3-4","sentence":ID,"parent":null,"proposed":[[0,3,"X"]],"shown":[[0,3,"X"]],'
        '"words":[[0,2,"INTJ"],[2,3,"PUNCT"]],"time":1799000000000}'
    ).replace("ID", str(first_id))
    draft = (
        '{"words":[{"start":0,"end":2,"tag":"SYM","form":null,"confidence":0.1,'
        '"ranking":[["VERB",0.9],["SYM",0.1]],"fixed":"tag","stored":false,"changed":false},'
        '{"start":2,"end":3,"tag":"PUNCT","form":null,"confidence":1,"ranking":[["PUNCT",1]],'
        '"changed":false}],"cursor":1,"parent":null}'
    )
    user.page.evaluate(
        "([key, value]) => localStorage.setItem(key, value)", [f"{prefix}/outbox/1-2-3-4", save]
    )
    user.page.evaluate(
        "([key, value]) => sessionStorage.setItem(key, value)",
        [f"{prefix}/draft/{second_id}", draft],
    )
    user.page.reload()

    expect(user.editor).to_contain_text("Edits not saved yet")
    assert user.get_saved_annotations("你好。") == ["你好/INTJ 。/PUNCT"]
    assert user.get_words(".edited") == ["再见"]
    assert user.get_words(".current") == ["。"]
    assert user.page.evaluate("(key) => sessionStorage[key]", f"{prefix}/at") == str(second_id)
    user.press_keys("Enter")
    assert user.get_saved_annotations("再见。") == ["再见/SYM 。/PUNCT"]


def test_a_save_from_a_stale_tab_is_shown_as_a_conflict_and_stored(user, server):
    user.open_editor("Hello")
    stale_tab = BrowserUser(create_stable_page(user.page.context), server)
    stale_tab.open_editor("Hello")
    user.press_keys("v", " ", "Enter", "[", "x", " ", "Enter")
    expect(user.page.locator(".conflict")).to_have_count(0)

    stale_tab.press_keys(*"num", " ", "Enter")
    expect(stale_tab.page.locator(".conflict .tag")).to_have_text("NUM")
    assert stale_tab.get_tagged_text() == "Hello/X"
    stale_tab.click_element("Take this version")
    stale_tab.press_keys("Enter")
    expected_history = ["Hello/VERB", "Hello/X", "Hello/NUM", "Hello/NUM"]
    assert stale_tab.get_saved_annotations("Hello") == expected_history
    expect(stale_tab.editor).to_contain_text("Saved and learned")


def test_a_bulk_fix_is_applied_by_mouse_with_singular_and_plural_counts(user):
    user.open_editor("青禾书店开门了。我去青禾书店。青禾书店很大。")
    user.press_keys("4", *"propn", "Shift+Enter")
    user.click_element("2 other occurrences")
    user.editor.get_by_role("checkbox").first.click()
    user.click_element("Apply to 1 occurrence")
    expect(user.editor).to_contain_text("The fix was applied to 1 of 1 occurrence.")
    assert len(user.get_saved_annotations("我去青禾书店。")) == 1
    assert user.get_saved_annotations("青禾书店很大。") == []


def test_sentences_can_be_added_below_the_editor(user):
    user.open_editor("第一句")
    user.page.get_by_text("Add sentences").click()
    user.page.get_by_label("Text to correct").fill("新的一句。又一句。")
    user.page.get_by_role("button", name="Add", exact=True).click()
    user.wait_for_text("新的一句。")
    expect(user.editor).to_contain_text("3 waiting")
