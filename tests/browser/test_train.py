"""The Train page, from a project with no sentences to a deleted version."""

from playwright.sync_api import expect

from tests.support.browser import COMPILE_TIMEOUT_MILLISECONDS


def test_a_newcomer_is_led_to_retraining_and_can_delete_a_version(user, create_user):
    page = user.page
    user.open_page("train?project=en")
    user.click_element("Go to the Annotate page", "link")
    expect(page.locator("h1")).to_have_text("Annotate")
    assert "project=en" in page.url

    user.open_editor("The old man the boat")
    user.open_page("train?project=en")
    expect(page.get_by_text("1 sentence is waiting in this project.")).to_be_visible()
    user.click_element("Go to the Annotate page", "link")
    user.wait_until_idle()
    user.press_keys("Enter")
    expect(user.editor).to_contain_text("1 saved")

    user.open_page("train?project=en")
    expect(page.get_by_text("Press Retrain to make the first version")).to_be_visible()
    page.get_by_role("button", name="Retrain", exact=True).click()
    expect(page.get_by_text("Accuracy on new text was not measured")).to_be_visible(
        timeout=COMPILE_TIMEOUT_MILLISECONDS
    )
    stale_user = create_user("zh-CN")
    stale_user.open_page("train?project=en")
    stale_button = stale_user.page.locator(".st-key-use-1 button")
    expect(stale_button).to_be_visible()

    # Neither the base model nor the version in use has the button.
    delete_button = page.get_by_role("button", name="Delete")
    expect(delete_button).to_have_count(1)
    delete_button.click()
    confirmation = page.get_by_text("This permanently deletes version 1 (Learned online")
    expect(confirmation).to_contain_text("1 sentence")
    user.click_element("Delete permanently")
    expect(confirmation).to_be_hidden()
    expect(page.locator(".st-key-use-1")).to_have_count(0)

    stale_button.click()
    expect(stale_button).to_have_count(0)
    expect(stale_user.page.get_by_text("使用中")).to_be_visible()
