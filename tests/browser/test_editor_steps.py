"""The editor's steps: what a key or a click saves, what is undone, and what is reported."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import BrowserUser

pytestmark = pytest.mark.usefixtures("project_cleanup")

THREE_SENTENCES = "今天上课。明天放假。后天考试。"


def count_saves(user):
    [(save_count,)] = user.server.query_database("SELECT count(*) FROM corrections")
    return save_count


def test_a_letter_goes_to_a_word_and_one_enter_sets_a_tag_and_saves(user):
    user.open_editor(THREE_SENTENCES)
    expect(user.page.locator(".neighbor")).to_have_text(["", "明天放假。"])
    user.press_keys("?")
    expect(user.page.locator(".key-help")).to_contain_text("Go to the word that shows this key")
    last_key = user.page.locator(".word-key").last.text_content()
    # The second Enter is the habit of one Enter for the tag and another for the save.
    user.press_keys("x", last_key, *"sy", "Enter", "Enter")
    [saved_text] = user.get_saved_annotations("今天上课。")
    assert re.fullmatch(r"今天/X .* 。/SYM", saved_text)
    assert count_saves(user) == 1
    expect(user.page.locator(".neighbor")).to_have_text(["今天上课。", "后天考试。"])

    user.press_keys(*"N1", "Enter")
    assert user.get_tagged_text().startswith("明天/N1 ")
    assert count_saves(user) == 1


def test_one_key_sets_an_alternative_tag_of_another_word(user):
    user.open_editor("We saw the zorbly blick")
    word = user.page.locator(".word", has_text="zorbly")
    key, tag = word.locator(".alternative").first.locator("*").all_text_contents()
    user.press_keys(key)
    assert f"zorbly/{tag}" in user.get_tagged_text()
    assert user.get_words(".edited") == ["zorbly"]


def test_enter_does_not_save_words_that_the_tag_has_changed(user):
    user.open_editor("That works")
    user.press_keys(*"det", "Enter")
    expect(user.page.locator(".notice")).to_contain_text("Check them")
    assert user.get_words(".changed") == ["works"]
    assert count_saves(user) == 0
    user.press_keys("Enter")
    assert user.get_saved_annotations("That works") == ["That/DET works/NOUN"]


def test_a_double_click_or_a_held_enter_saves_one_sentence(user):
    user.open_editor(THREE_SENTENCES)
    user.page.locator(".save").dblclick(delay=40)
    user.wait_until_idle()
    assert count_saves(user) == 1
    for _ in range(5):
        user.page.keyboard.down("Enter")
    user.page.keyboard.up("Enter")
    user.wait_until_idle()
    assert count_saves(user) == 2


def test_a_phone_shows_a_save_on_one_screen_and_ignores_a_second_tap(create_user):
    user = create_user(has_touch=True, is_mobile=True, viewport={"width": 390, "height": 664})
    user.open_editor("你好。我在韩国留学的时候，有一天接到一个通知。再见。")
    box = user.page.locator(".save").bounding_box()
    for _ in range(2):
        user.page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
    user.wait_until_idle()
    assert count_saves(user) == 1
    expect(user.page.locator(".save-summary")).to_contain_text("Saved")
    for selector in (".counts", ".sentence .word >> nth=-1", ".save-summary", ".choices", ".save"):
        expect(user.page.locator(selector)).to_be_in_viewport(ratio=1)
    for part in user.page.locator(".save-summary > * > *").all():
        expect(part).to_be_in_viewport(ratio=1)


def test_undo_names_and_reverts_a_save_a_join_and_a_split_after_a_reload(user):
    user.open_editor(THREE_SENTENCES)
    user.press_keys("Enter", "&", "ArrowRight", "|")
    user.page.reload()
    undo_button = user.page.locator(".undo-step")
    for step, text in (
        ("the split of “明天放假。后天考试。”", "明天放假。后天考试。"),
        ("the join of “明天放假。后天考试。”", "明天放假。"),
        ("the save of “今天上课。”", "今天上课。"),
    ):
        expect(undo_button).to_contain_text(f"Undo {step}")
        user.press_keys("<")
        expect(user.page.locator(".notice")).to_have_text(f"Undone: {step}.")
        user.wait_for_text(text)
    expect(user.page.locator(".counts")).to_contain_text("0 saved · 3 waiting")
    user.press_keys("<")
    expect(user.page.locator(".notice")).to_have_text("There is no step to undo.")


def test_a_draft_survives_a_bulk_fix_whose_history_entry_counts_its_sentences(user):
    user.open_editor("我去青禾书店。青禾书店开门了。青禾书店很大。")
    user.press_keys("x", " ", "]", "4", *"propn", "*", "*", "Enter", "[")
    assert re.match(r"我/X .*青禾书店/PROPN", user.get_tagged_text())
    user.click_element("History")
    expect(user.page.locator(".history-entry button")).to_have_text(
        "Undo the bulk fix of 2 sentences"
    )
    user.press_keys("Enter")
    expect(user.page.locator(".conflict")).to_have_count(0)
    assert re.match(r"我/X .*青禾书店/PROPN", user.get_saved_annotations("我去青禾书店。")[-1])


def test_always_applies_to_the_next_sentences_without_a_save(user):
    user.open_editor("今天上课。今天放假。")
    user.press_keys(*"sym", "@")
    expect(user.page.locator(".notice")).to_contain_text("“今天” is always one word, tagged SYM.")
    user.press_keys("]")
    assert user.get_tagged_text().startswith("今天/SYM ")
    user.press_keys("x")
    user.click_element("Always this tag")
    expect(user.page.locator(".notice")).to_contain_text("tagged X.")
    assert count_saves(user) == 0


def test_a_comment_loses_no_click_and_survives_a_reload_with_the_focus(user, server):
    user.open_editor(THREE_SENTENCES)
    comment_input = user.page.get_by_label("Comment")
    comment_input.fill("first")
    user.page.locator(".save").click(delay=300)  # The comment is stored while the button is down.
    user.wait_for_text("明天放假。")
    comment_input.fill("second")
    user.page.reload()
    expect(comment_input).to_have_value("second")
    user.wait_until_idle()
    comments = server.query_database("SELECT comment FROM sentences ORDER BY id")
    assert comments == [("first",), ("second",), ("",)]


def test_the_fifth_save_leads_to_retraining(user):
    user.open_editor("".join(f"第{class_number}班上课。" for class_number in range(6)))
    user.press_keys(*["Enter"] * 4)
    expect(user.page.locator(".retrain-link")).to_have_count(0)
    user.press_keys("Enter")
    user.click_element("Retrain on 5 saved sentences", "link")
    expect(user.page.get_by_role("button", name="Retrain", exact=True)).to_be_enabled()


def test_script_server_and_network_errors_are_told_apart(page_pool, server):
    # The `user` fixture would fail the test for the script's error.
    with page_pool.acquire_page(server, locale="en-GB") as page:
        user = BrowserUser(page, server)
        # The first route turns interception on, which a page that is already loaded may miss.
        page.route("**/editor/decode", lambda route: route.abort())
        user.open_editor("今天上课。")
        for handle_route, expected in (
            (lambda route: route.fulfill(json={}), "The editor failed .* TypeError"),
            (lambda route: route.fulfill(status=500, json={"error": "E"}), "could not .*: E"),
            (lambda route: route.abort(), "The server is not responding"),
        ):
            page.route("**/editor/decode", handle_route)
            user.press_keys("+")
            expect(page.locator(".notice")).to_have_text(re.compile(expected))
            user.press_keys("Control+z")
