"""The HMM page."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.figures import FigurePage, parse_number

CORPUS_LABEL = "Tagged corpus: word/TAG"


def apply_corpus(user, corpus):
    user.page.get_by_label(CORPUS_LABEL).fill(corpus)
    user.click_element("Apply")


def test_edited_corpus_is_counted_and_decoded_and_never_discarded(user):
    page = user.page
    figure = FigurePage(user, "hmm", text="<b>a</b> **b**")
    assert figure.get_cells("C(start, PRON)") == [["1"]]

    user.click_element("Edit the corpus")
    apply_corpus(user, "<b>a</b>/X **b**")
    expect(page.locator(".st-key-problem")).to_contain_text(
        "line 1: expected word/TAG, got '**b**'"
    )
    expect(page.get_by_label(CORPUS_LABEL)).to_have_value("<b>a</b>/X **b**")

    apply_corpus(user, "<b>a</b>/X **b**/Y")
    expect(figure.root).to_contain_text("X starts the sentence, and emits “<b>a</b>”")
    page.keyboard.press("Escape")
    figure.press_keys("End")
    figure.get_cell("P(**b** | Y)").click()
    expect(figure.panel).to_contain_text("= (1 + 0.5) / (1 + 0.5 × 3)= 1.5 / 2.5 = 0.6")

    user.select_option("Examples", "Chinese corpus")
    expect(figure.root).to_contain_text("我们")
    user.select_option("Examples", "English corpus")
    expect(figure.root).to_contain_text("<b>a</b>")
    user.select_view("Decode")
    expect(figure.root).to_contain_text("Initialisation")
    page.get_by_text("中文", exact=True).click()
    expect(figure.root).to_contain_text("初始化")
    page.reload()
    figure.wait_until_idle()
    figure.press_keys("End")
    expect(figure.panel).to_contain_text("X Y")


def test_oversized_corpus_stays_in_the_editor_and_out_of_the_url(user):
    page = user.page
    figure = FigurePage(user, "hmm")
    user.click_element("Edit the corpus")
    corpus = "我们/PRON " * 5000
    apply_corpus(user, corpus)
    expect(page.locator(".st-key-problem")).to_contain_text("2,000 characters, got 40,000")
    page.get_by_role("radio", name="0.01").click()
    expect(page).to_have_url(re.compile("smoothing=0.01"))
    assert "corpus=" not in page.url
    expect(page.get_by_label(CORPUS_LABEL)).to_have_value(corpus)
    user.click_element("Restore the example")
    expect(figure.root).to_contain_text("PRON starts the sentence")


def test_unknown_word_needs_smoothing(user):
    user.open_page("hmm?model=zh&view=backward&smoothing=0.0&text=我们支持研究")
    expect(user.page.locator(".st-key-problem")).to_contain_text("“支持” is not in the corpus")
    user.click_element("Edit the corpus")
    user.page.get_by_role("radio", name="0.5").click()
    expect(user.page.get_by_text("read as ⟨unk⟩: 支持")).to_be_visible()


def test_impossible_pin_keeps_the_figure(user):
    figure = FigurePage(user, "hmm", view="decode", smoothing=0.0, pins="1:VERB 2:AUX")
    expect(figure.root).to_contain_text("Position 1 cannot be pinned to VERB")
    expect(user.page.get_by_role("button", name="Clear the pins (1)")).to_be_visible()


def test_baum_welch_steps_to_eisners_result(user):
    figure = FigurePage(user, "hmm", model="eisner", view="baum-welch")
    expect(figure.panel).to_contain_text("L₀ = 9.128×10⁻¹⁹")
    figure.press_keys("End")
    expect(figure.panel).to_contain_text("L₁₀ = 4.514×10⁻¹⁶")
    assert [parse_number(texts[0]) for texts in figure.get_cells("P(1 | C)")] == [0.64]
    figure.press_keys("ArrowDown")
    expect(figure.panel).to_contain_text("C(start, H) / C(start)")


@pytest.mark.parametrize(("example", "locale"), [("en", "en-GB"), ("zh", "zh-CN")])
def test_default_figures_fit_a_projector(create_user, example, locale):
    user = create_user(locale, viewport={"width": 1280, "height": 720})
    figure = FigurePage(user, "hmm", model=example)
    view_buttons = user.page.locator("[class*=st-key-view]").get_by_role("radio").all()
    for button in view_buttons:
        button.click()
        expect(figure.root.locator(".caption .muted")).to_have_text(re.compile("^1/"))
        figure.press_keys("End")
        assert figure.find_layout_errors() == []
        assert figure.chart.evaluate("(chart) => chart.scrollWidth <= chart.clientWidth")
        bounds = figure.root.bounding_box()
        assert bounds["y"] + bounds["height"] <= 720
    assert len(view_buttons) == 6
