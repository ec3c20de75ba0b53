"""How a figure opens, and what the teaching pages keep while a user operates them."""

import pytest
from playwright.sync_api import expect

from tests.support.accessibility import find_serious_violations
from tests.support.figures import FigurePage, make_sentence

PROJECTOR = {"width": 1280, "height": 720}
PHONE = {"width": 390, "height": 844}


def expect_step(figure, step_number):
    expect(figure.root.locator(".caption .muted")).to_contain_text(f"{step_number}/")


def type_sentence(user, text):
    user.page.get_by_label("Sentence").fill(text)
    user.page.keyboard.press("Enter")


@pytest.mark.parametrize(
    ("path", "query_params", "expected_legend"),
    [
        ("viterbi", {}, "MD: modal verb"),
        ("viterbi", {"quiz": 1}, "MD: modal verb"),
        ("beam", {}, None),
        ("marginals", {}, "B: begins a word · I: inside a word"),
        ("perceptron", {}, "DET: determiner"),
        ("gates", {}, None),
        ("gates", {"view": "flow"}, "E: ends a word"),
        ("viterbi", {"model": "ice-cream"}, "C: a cold day"),
    ],
)
def test_each_default_example_fits_a_projector_and_explains_its_labels(
    create_user, path, query_params, expected_legend
):
    user = create_user(viewport=PROJECTOR)
    figure = FigurePage(user, path, **query_params).show_last_step()
    expect(figure.chart.locator("svg")).to_be_in_viewport(ratio=0.999)
    assert find_serious_violations(user.page, ".st-key-figure") == []
    legend = user.page.locator(".st-key-label-legend")
    if expected_legend:
        expect(legend).to_contain_text(expected_legend)
    else:
        expect(legend).to_have_count(0)


def test_a_long_figure_shows_that_it_scrolls_and_scrolls_to_the_selected_cell(user):
    figure = FigurePage(user, "viterbi", model="zh-seg", text=make_sentence(40, chinese=True))
    expect(figure.root.get_by_label("Scroll left")).to_be_hidden()
    user.click_element("Scroll right")
    expect(figure.root.get_by_label("Scroll left")).to_be_visible()

    text = "will " * 30 + "back the bill"
    figure = FigurePage(user, "beam", model="janet", text=text, answer="MD " * 30 + "VB DT NN")
    figure.show_last_step()
    expect(figure.get_cell("★ ✗")).to_be_in_viewport(ratio=0.9)


def test_a_typed_sentence_selects_a_model_and_survives_another(user):
    figure = FigurePage(user, "viterbi")
    type_sentence(user, "我喜欢猫")
    expect(figure.chart).to_contain_text("猫")
    user.select_option("Model", "Li Hang’s boxes", query="boxes")
    expect(user.page.locator(".st-key-problem")).to_contain_text("我喜欢猫")
    expect(user.page.get_by_label("Sentence")).to_have_value("我喜欢猫")
    user.click_element("Use the textbook’s sentence")
    expect(figure.chart).to_contain_text("红")


def test_the_quiz_accepts_a_tie_and_keeps_its_answers_and_the_keyboard(user):
    figure = FigurePage(user, "viterbi", model="eisner-33-days", quiz=1, text="1 1 2 1", step=3)
    value_input = figure.panel.get_by_label("δ₄(H)", exact=True)
    value_input.fill("3.136e-4")
    figure.get_cell("δ₃(H)").click()
    user.click_element("Back to the quiz")
    expect(value_input).to_have_value("3.136e-4")
    figure.panel.get_by_label("δ₄(C)", exact=True).fill("0")
    figure.panel.get_by_label("δ₄(C) back-pointer").select_option("C")
    for label in ("H", "C"):
        figure.panel.get_by_label("δ₄(H) back-pointer").select_option(label)
        user.click_element("Check")
        expect(figure.panel.locator(".feedback").first).to_have_text("✓")
    user.page.keyboard.press("ArrowLeft")
    expect_step(figure, 2)
    user.click_element("Show the answers and continue")
    user.page.keyboard.press("ArrowRight")
    expect_step(figure, 4)


def test_the_panel_shows_the_whole_table_of_a_quiz(create_user):
    figure = FigurePage(create_user(viewport=PROJECTOR), "viterbi", quiz=1, step=2)
    assert figure.panel.evaluate("(panel) => panel.scrollWidth <= panel.clientWidth")
    assert figure.panel.evaluate("(panel) => panel.scrollHeight <= panel.clientHeight")


def test_an_impossible_pin_keeps_the_figure_and_the_keyboard(user):
    figure = FigurePage(user, "viterbi", pins="2:MD")
    figure.get_cell("δ₁(DT)").click()
    figure.panel.get_by_role("button", name="Pin").click()
    expect(figure.root.get_by_role("alert")).to_contain_text("1 cannot be pinned to DT")
    expect(figure.chart).to_contain_text("⚑ MD")
    user.page.keyboard.press("ArrowRight")
    expect_step(figure, 2)


def test_gates_keeps_the_unit_in_other_views_and_languages(user):
    figure = FigurePage(user, "gates", unit=7, direction=1)
    expect(figure.chart).to_contain_text("forget gate")
    user.select_view("Whole network")
    expect(figure.chart).not_to_contain_text("forget gate")
    user.select_view("Gates")
    expect(figure.chart).to_contain_text("forget gate")
    expect(figure.panel).to_contain_text("unit 7")
    figure.wait_until_idle()
    figure.press_keys("ArrowRight")
    expect_step(figure, 2)
    user.click_element("中文", "radio")
    expect(figure.panel).to_contain_text("单元 7")
    expect(user.page.get_by_role("combobox", name="方向")).to_have_value("后向")
    expect_step(figure, 2)


def test_a_phone_shows_the_figure_first_and_can_close_the_menu(create_user):
    user = create_user(viewport=PHONE)
    figure = FigurePage(user, "viterbi")
    assert figure.chart.bounding_box()["y"] < PHONE["height"] / 3
    user.page.get_by_test_id("stExpandSidebarButton").click()
    user.page.get_by_test_id("stSidebarCollapseButton").get_by_role("button").click()
    expect(user.page.get_by_role("radio", name="中文")).to_be_visible()


def test_the_keyboard_reaches_and_pins_a_cell_that_is_not_on_the_best_path(user):
    figure = FigurePage(user, "marginals", model="ice-cream")
    titles = set()
    for _cell in range(6):
        figure.press_keys("ArrowDown")
        titles.add(figure.panel.locator(".panel-title span").inner_text())
    assert titles == {"3 · H", "3 · C", "1 · H", "1 · C"}
    figure.panel.get_by_role("button", name="Pin").press("Enter")
    expect(user.page.get_by_role("button", name="Clear the pins (1)")).to_be_visible()
