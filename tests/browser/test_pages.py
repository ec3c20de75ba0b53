"""The Tag page and the language switch."""

import json
import re

from playwright.sync_api import expect

from tests.support.samples import MARKUP

RERUN_MILLISECONDS = 500  # for a rerun that changes nothing visible


def test_the_home_page_shows_a_tagged_example_with_a_legend_and_model_cards(user):
    user.open_page()
    word = user.page.locator(".word", has_text="图书馆")
    expect(word).to_have_attribute("title", re.compile(r"noun · \d+% confidence"))
    expect(user.page.locator(".tag-legend")).to_contain_text("PROPN proper noun")
    user.page.get_by_text("About the models").click()
    expect(user.page.get_by_text("CC BY-SA 4.0").first).to_be_visible()


def test_markup_stays_literal_in_a_sentence_a_tag_and_a_download(user):
    user.correct_text(MARKUP)
    user.wait_for_text(MARKUP)
    user.page.get_by_label("Find or add a tag").fill(MARKUP)
    user.press_keys("Enter", "Enter")
    user.tag_text(MARKUP)
    assert user.page.locator(".tag").first.text_content() == MARKUP
    assert user.page.locator("img[src=x], a[href=d], .katex").count() == 0
    user.click_element("Download")
    with user.page.expect_download() as download:
        user.click_element("JSON Lines", "link")
    exported = json.loads(download.value.path().read_bytes())
    assert exported["text"] == MARKUP
    assert exported["tokens"][0]["tag"] == MARKUP


def test_empty_and_long_input_get_a_message(user):
    page = user.page
    user.tag_text("哈" * 2001)
    user.click_element("Correct this sentence")
    expect(page.get_by_text("the editor’s limit is 2,000")).to_be_visible()
    for text, message in (
        (" \n", page.get_by_text("Type or paste")),
        ("哈。" * 250, page.locator("input[value='Sentences 1 to 100 of 250']")),
        ("哈。" * 100_001, page.get_by_text("limit is 200,000")),
    ):
        page.get_by_label("Chinese or English text").fill(text)
        user.click_element("Tag it")
        expect(message).to_be_visible()


def test_the_language_defaults_to_the_browser_locale_and_a_switch_survives_a_reload(create_user):
    user = create_user(locale="zh-CN")
    user.open_page()
    expect(user.page.locator(".tag-legend")).to_contain_text("专有名词")
    user.page.get_by_text("English", exact=True).click()
    user.select_menu_page("Evaluation", "Models")
    expect(user.page.locator("h1")).to_have_text("Models")
    user.page.reload()
    expect(user.page.locator("h1")).to_have_text("Models")


def test_the_algorithm_and_the_word_list_apply_and_persist_across_pages(user):
    page = user.page
    word_list = page.get_by_role("textbox", name="Words to keep whole")
    user.tag_text("他在图书馆看书")
    user.click_element("Perceptron")
    page.get_by_text("Word-based beam").click()
    expect(page.get_by_text("Beam width")).to_be_visible()
    word_list.fill("图书馆看书 3 n")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".word", has_text="图书馆看书")).to_be_visible()
    page.keyboard.press("Escape")

    user.select_menu_page("Evaluation", "Models")
    expect(page.locator("h1")).to_have_text("Models")
    user.click_element("Tag", "link")
    page.get_by_text("One sentence a line").click()  # a rerun while the popover is closed
    page.wait_for_timeout(RERUN_MILLISECONDS)
    user.click_element("Word-based beam")
    expect(word_list).to_have_value("图书馆看书 3 n")
