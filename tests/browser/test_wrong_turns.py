"""What a user has typed survives another model, a reload and another language."""

import re

from playwright.sync_api import expect

from tests.support.figures import FigurePage


def test_edited_tables_stay_with_their_model(user):
    page = user.page
    figure = FigurePage(user, "viterbi", model="ice-cream")
    user.click_element("Edit the tables")
    tables = page.locator(".st-key-tables textarea")
    expect(tables).to_have_value(re.compile(r"0\.8"))
    # With its padding, the text exceeds the length of a URL.
    edited_tables = tables.input_value().replace("0.8", "0.7" + " " * 8000)
    tables.fill(edited_tables)
    user.click_element("Apply")
    expect(page).to_have_url(re.compile("tables_digest="))

    user.select_option("Model", "Janet", query="Janet")
    expect(figure.root).to_contain_text("NNP")
    page.get_by_text("Quiz", exact=True).click()
    expect(page).to_have_url(re.compile("quiz=1"))
    assert "tables" not in page.url

    user.select_option("Model", "ice creams", query="Textbook: ice creams")
    expect(page).to_have_url(re.compile("tables_digest="))
    page.reload()
    page.locator(".st-key-lang").get_by_text("中文").click()
    user.click_element("编辑表格")
    expect(tables).to_have_value(edited_tables)
