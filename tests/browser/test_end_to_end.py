"""The tests that restart the server: the main workflow, an outage, and a new server's imports."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browser import COMPILE_TIMEOUT_MILLISECONDS, format_annotation


@pytest.fixture
def server(get_empty_server):
    """The shared server, which runs again after the test even if the test has stopped it."""
    server = get_empty_server()
    yield server
    if not server.is_running():
        server.start()


@pytest.mark.parametrize(
    ("language", "text", "keys", "expected_fragments"),
    [
        ("zh", "青禾书店开门了", ["4", "ArrowRight", *"adv"], ["青禾书店/", "/ADV"]),
        ("en", "The old man the boat", ["ArrowRight", *"no v"], ["old/NOUN", "man/VERB"]),
    ],
    ids=["zh", "en"],
)
def test_a_correction_survives_retraining_and_a_restart_until_rollback(
    user, server, language, text, keys, expected_fragments
):
    user.tag_text(text)
    predicted_text = user.get_tagged_text()
    assert not any(fragment in predicted_text for fragment in expected_fragments)
    user.click_element("Correct these sentences")
    user.wait_until_idle()
    user.press_keys(*keys, "Shift+Enter")
    corrected_text = user.get_tagged_text()
    assert all(fragment in corrected_text for fragment in expected_fragments)
    user.press_keys("Enter")
    expect(user.editor).to_contain_text("Saved and learned")

    user.click_element("Train", "link")
    user.click_element("Retrain")
    score_row = user.page.get_by_role("row", name="Fully correct sentences")
    expect(score_row).to_contain_text("0.0%100.0%100.0%", timeout=COMPILE_TIMEOUT_MILLISECONDS)
    server.stop()
    server.start()

    assert user.get_saved_annotations(text) == [corrected_text]
    [(prediction_json, author, created_at)] = server.query_database(
        "SELECT model_answer, author, created_at FROM corrections"
    )
    assert format_annotation(text, prediction_json) == predicted_text
    assert author
    assert created_at
    user.tag_text(text)
    assert user.get_tagged_text() == corrected_text

    user.open_page(f"train?project={language}")
    user.page.locator(".st-key-use-0 button").click()
    expect(user.page.get_by_role("button", name="Use this")).to_have_count(2)
    user.tag_text(text)
    assert user.get_tagged_text() == predicted_text


def test_a_save_during_an_outage_is_resent_after_the_restart(user, server):
    text = "提示：关门"
    user.correct_text(text)
    server.stop()
    user.press_keys("ArrowRight", *"sym", "Enter", "Enter", "Enter")
    expect(user.editor).to_contain_text("Not saved yet")

    server.start()
    expect(user.editor).to_contain_text("Saved and learned")
    [saved_text] = user.get_saved_annotations(text)
    assert "：/SYM" in saved_text
    user.tag_text(text)
    assert user.get_tagged_text() == saved_text


@pytest.mark.skipif(not Path("/proc").exists(), reason="reads the memory map of a process")
def test_pages_other_than_gates_do_not_import_torch(user, server):
    server.stop()  # another test may have opened the gates page
    server.start()
    user.tag_text("你好")
    algorithm_titles = ("Viterbi", "Beam search", "CRF marginals", "Perceptron")
    menu_titles = dict.fromkeys(algorithm_titles, "Algorithms") | {"Compare": "Evaluation"}
    for page_title, menu_title in menu_titles.items():
        user.select_menu_page(menu_title, page_title)
        expect(user.page).to_have_title(f"{page_title} · seqlab")
        expect(user.page.get_by_role("button", name="PNG")).to_be_visible()
    user.select_menu_page("Evaluation", "Models")
    expect(user.page.get_by_text("zh-seg:gru")).to_be_visible()
    user.open_page("train?from=corpus")
    expect(user.page.get_by_text("Start training")).to_be_visible()
    assert "libtorch" not in Path(f"/proc/{server.process.pid}/maps").read_text()
