"""The teaching pages. Numbers are read from the SVG, and compared with textbooks and seqcore."""

import csv
import io
import re
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from seqcore import Decoding, charts
from seqcore.charts.style import PALETTES
from tests.support.figures import FigurePage, make_sentence, parse_number
from tests.support.samples import MARKUP, TEXTBOOK_CRFS, TEXTBOOK_HMMS

# One has zero probabilities, and one needs scrolling. The decoders' tests have all cases.
DRAWN_HMMS = [case for case in TEXTBOOK_HMMS if case["name"] in {"janet", "eisner-33-days"}]


def read_values(figure, tooltip_prefix):
    """Return the number in each cell with `tooltip_prefix`. An empty cell counts as 0."""
    cells = figure.get_cells(tooltip_prefix)
    return [parse_number(texts[-1]) if texts else 0.0 for texts in cells]


def match_four_digits(expected):
    return pytest.approx(np.ravel(expected), rel=6e-4, abs=0)


def match_two_decimals(expected):
    return pytest.approx(np.ravel(expected), abs=0.0051)


def download_csv_rows(figure):
    return list(csv.DictReader(io.StringIO(figure.download_file("CSV").decode("utf-8-sig"))))


@pytest.mark.parametrize("case", DRAWN_HMMS, ids=lambda case: case["name"])
def test_textbook_hmm_figures_match_the_published_values(user, case):
    expected = case["expected"]
    figure = FigurePage(user, "viterbi", model=case["name"]).show_last_step()
    assert read_values(figure, "δ") == match_four_digits(expected["viterbi_table"])
    assert read_values(figure, "end") == match_four_digits(expected["best_probability"])
    if "tie" not in case.get("note", ""):
        backtraced_labels = [texts[0] for texts in figure.get_cells("best path")]
        assert backtraced_labels[::-1] == expected["best_path"]

    user.click_element("sum", "radio")
    expect(figure.panel).to_contain_text("α₁")
    figure.show_last_step()
    assert read_values(figure, "end") == match_four_digits(expected["likelihood"])

    figure = FigurePage(user, "marginals", model=case["name"])
    figure.scroll_chart(0)  # in a scrolled chart, the row labels cover a column
    assert read_values(figure, "P(") == match_two_decimals(expected["marginals"])


def test_the_csv_has_no_text_among_its_numbers(user):
    csv_text = FigurePage(user, "viterbi").download_file("CSV").decode("utf-8-sig")
    assert "1,Janet,DT,0.0,,\r\n" in csv_text


def test_textbook_crf_figures_match_the_published_values(user):
    expected = TEXTBOOK_CRFS[0]["expected"]
    figure = FigurePage(user, "viterbi", model="li-hang-crf").show_last_step()
    assert read_values(figure, "end") == [expected["best_score"]]

    figure = FigurePage(user, "viterbi", model="li-hang-crf", sum=1, log=0).show_last_step()
    assert read_values(figure, "end") == match_four_digits(expected["partition"])

    figure = FigurePage(user, "marginals", model="li-hang-crf")
    assert read_values(figure, "P(") == match_two_decimals(expected["marginals"])
    expect(figure.panel).to_contain_text(f"log Z = {np.log(expected['partition']):.2f}")


def test_trained_model_figures_match_the_decoder_tables(user):
    text = make_sentence(9, chinese=True)
    decoding = Decoding("zh-seg:crf", text)
    figure = FigurePage(user, "viterbi", model="zh-seg:crf", text=text).show_last_step()
    assert read_values(figure, "δ") == match_two_decimals(decoding.viterbi.table)
    exported_scores = [float(row["log_score"] or "-inf") for row in download_csv_rows(figure)]
    assert exported_scores == decoding.viterbi.table.ravel().tolist()

    figure = FigurePage(user, "marginals", text=text)
    assert read_values(figure, "P(") == match_two_decimals(decoding.posterior.marginals)

    figure = FigurePage(user, "beam", text=text, width=2).show_last_step()
    trace = Decoding("zh-seg:word-beam", text).beam(2)
    expected_scores = np.concatenate([step.scores for step in trace.steps])
    score_texts = figure.chart.locator("text").filter(has_text=re.compile(r"\d\.\d\d"))
    scores = [parse_number(score_text) for score_text in score_texts.all_text_contents()]
    assert scores == match_two_decimals(expected_scores)


def test_beam_width_two_finds_the_path_that_width_one_prunes(user):
    figure = FigurePage(user, "beam", model="janet")
    expect(figure.root.locator(".caption .muted")).to_contain_text("1/")
    figure.press_keys("ArrowRight")
    expect(figure.root).not_to_contain_text("loses the best path")  # only the last step says so
    figure.show_last_step()
    expect(figure.root).to_contain_text("A beam of 1 loses the best path at “back”")
    expect(figure.root).to_contain_text("Prediction: NNP MD RB DT NN")
    user.page.get_by_role("slider", name="Beam width").press("ArrowRight")
    expect(figure.root).to_contain_text("A beam of 2 finds the best path")
    expect(figure.root).to_contain_text("Prediction: NNP MD VB DT NN")


def test_keys_and_playback_change_the_step_and_a_click_opens_the_formula(user):
    figure = FigurePage(user, "viterbi", model="ice-cream")
    assert read_values(figure, "δ") == [0.32, 0.02]
    figure.press_keys("ArrowDown")
    expect(figure.panel).to_contain_text("δ₁(C) =")
    figure.press_keys("ArrowRight")
    figure.get_cell("δ₂(H)").click()
    expect(figure.panel.locator(".formula")).to_have_text(
        ["δ₂(H) = δ₁(H) × P(H | H) × P(1 | H)", "= 0.32 × 0.6 × 0.2", "= 0.0384"]
    )
    expect(figure.panel.locator("tr").last.locator("td")).to_have_text(["C", "0.02", "0.5", "0.01"])
    user.click_element("Play or pause")
    expect(figure.root).to_contain_text("Termination")


def test_copied_link_restores_the_sentence_the_pin_and_the_step(create_user):
    sender = create_user()
    figure = FigurePage(sender, "viterbi", model="en-xpos:hmm")
    sender.page.get_by_label("Sentence").fill("They back the bill")
    sender.page.keyboard.press("Enter")
    expect(figure.chart).to_contain_text("They")
    figure.show_last_step()
    figure.get_cell("δ₂(VBP)").click()
    expect(figure.panel).to_contain_text(re.compile(r"C\(VBP, back\) / C\(VBP\) = \d+ / 5,347"))
    sender.click_element("Pin")
    expect(figure.get_cell("best path: back VBP")).to_be_visible()
    figure.press_keys("Home", "ArrowRight")
    sender.click_element("Copy link")

    recipient = create_user(locale="zh-CN")
    query_params = dict(parse_qsl(urlsplit(sender.page.url).query))
    restored = FigurePage(recipient, "viterbi", **query_params)
    expect(restored.root.locator(".caption")).to_have_text("2/10 递推：计算“back”各标签的得分")
    expect(restored.chart).to_contain_text("⚑ VBP")
    recipient.click_element("取消全部固定")
    expect(restored.chart).not_to_contain_text("⚑")


def test_marginals_name_a_likeliest_label_that_is_not_on_the_best_path(user):
    figure = FigurePage(user, "marginals", text="中外科学名著")
    expect(figure.root).to_contain_text("the likeliest label is")


def test_pinning_a_label_conditions_the_marginals(user):
    figure = FigurePage(user, "marginals")
    figure.get_cell("P(y₃ = S").click()
    expect(figure.panel).to_contain_text("char=球")
    user.click_element("Pin")
    expect(figure.chart).to_contain_text("⚑1.00")
    expected = Decoding("zh-seg:crf", "乒乓球拍卖完了", {2: "S"}).posterior.marginals
    assert read_values(figure, "P(") == match_two_decimals(expected)


def test_quiz_hides_the_next_column_and_checks_the_answers(user):
    figure = FigurePage(user, "viterbi", model="ice-cream", quiz=1)
    expect(figure.root).not_to_contain_text("0.0384")
    for cell_name, value, backpointer in [("δ₂(H)", "3.8e-2", "H"), ("δ₂(C)", "0.064", "C")]:
        figure.panel.get_by_label(cell_name, exact=True).fill(value)
        figure.panel.get_by_label(f"{cell_name} back-pointer").select_option(backpointer)
    user.click_element("Check")
    expect(figure.panel.locator(".feedback")).to_have_text(["✓", "✗ wrong back-pointer"])
    expect(figure.panel).to_contain_text("1 of 2 answers correct")
    user.click_element("Show the answers and continue")
    expect(figure.chart).to_contain_text("0.0384")


def test_edited_tables_change_the_lattice_and_the_diagram(user):
    figure = FigurePage(user, "viterbi", model="ice-cream")
    user.click_element("Edit the tables")
    text_area = user.page.get_by_label("Change any number")
    expect(text_area).to_have_value(re.compile("0.8"))  # a popover is filled after it opens
    text_area.fill(text_area.input_value().replace("0.8", "1/2"))
    user.click_element("Apply")
    expect(figure.get_cell("δ₁(H) = 0.2")).to_be_attached()
    expect(text_area).to_be_hidden()
    user.page.get_by_text("State diagram").click()
    expect(figure.chart).to_contain_text("π = 0.5")
    user.page.reload()
    expect(figure.chart).to_contain_text("π = 0.5")


def test_perceptron_page_does_not_modify_the_project_model(user):
    figure = FigurePage(user, "perceptron").show_last_step()
    expect(figure.chart).to_contain_text("After seqlab’s update: right")
    expect(figure.panel.locator("tr", has_text="VERB: word=man")).to_be_visible()
    user.tag_text("The old man the boat")
    assert "man/NOUN" in user.get_tagged_text()
    assert user.server.query_database("SELECT count(*) FROM corrections") == [(0,)]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_line_chart_has_axes_tooltips_and_exports(create_user, theme):
    user = create_user(color_scheme=theme)
    figure = FigurePage(user, "perceptron", view="averaging")
    assert figure.find_layout_errors() == []
    axis_title = figure.chart.locator(".role-axis-title text")
    expect(axis_title).to_have_text("epoch")
    expect(axis_title).to_have_attribute("fill", PALETTES[theme]["muted"])
    figure.get_cell("averaged weights, epoch 1:").hover()
    expect(figure.chart).to_have_attribute("title", re.compile("averaged weights, epoch 1:"))

    expected_scores = [row[1] for row in charts.curves("en-upos").table[1:]]
    assert [float(row["averaged"]) for row in download_csv_rows(figure)] == expected_scores
    assert b">epoch<" in figure.download_file("SVG")
    assert figure.download_file("PNG").startswith(b"\x89PNG")

    # The same component draws the other view, which has another kind of spec.
    user.select_view("One update")
    expect(figure.chart).to_contain_text("The prediction")
    expect(figure.chart.locator(".role-axis")).to_have_count(0)
    user.select_view("Averaging")
    expect(figure.chart).to_contain_text("averaged weights")
    expect(figure.chart.locator("svg")).to_have_count(1)


def test_selecting_an_example_selects_a_model_for_its_language(user):
    figure = FigurePage(user, "marginals")
    user.click_element("Examples")
    user.click_element("The old man the boat", "menuitem")
    expect(figure.chart).to_contain_text("NOUN")
    expect(user.page.get_by_role("menuitem", name="Time flies")).to_be_hidden()


def test_gold_file_is_scored_and_confusion_cells_list_their_sentences(user, inputs):
    FigurePage(user, "compare", models="zh-upos:hmm,zh-ud-seg")
    gold_path = inputs / "tagged.slash-gbk-two-spaces.txt"
    user.page.locator("input[type=file]").set_input_files(gold_path)
    expect(user.page.get_by_role("row")).to_contain_text(
        ["95% interval", "zh-upos:hmm", "zh-ud-seg"]
    )
    user.page.locator("path[aria-label^='VERB predicted as VERB']").click()
    expect(user.page.locator(".panel").last).to_contain_text("小林在图书馆【看】了")


def test_markup_is_escaped_in_a_chart_and_its_exports(user):
    figure = FigurePage(user, "compare", text=MARKUP, models="en-seg")
    assert "".join(texts[0] for texts in figure.get_cells("")) == "".join(MARKUP.split())
    assert b"&lt;" in figure.download_file("SVG")
    assert figure.download_file("PNG").startswith(b"\x89PNG")
    user.open_page("viterbi?model=janet&text=<img+src=x>**a**")
    expect(user.page.get_by_text("unknown symbol '<img'")).to_be_visible()
    assert user.page.locator("img[src=x], a[href=d]").count() == 0


def test_invalid_input_shows_an_error_message(user):
    problem = user.page.locator(".st-key-problem")
    user.open_page("viterbi?model=janet&text=a&tables=A+X%0Astart+0%0AX+1%0A%0AB+a%0AX+1")
    expect(problem).to_contain_text("No path is possible")
    user.open_page("perceptron?answer=DET")
    expect(problem).to_contain_text("a tag for each of 5 words")
    user.open_page("beam?answer=研究")
    expect(problem).to_contain_text("must be the same sentence")
    sentence_input = user.page.get_by_role("textbox", name="Sentence")
    for text, message in (("哈" * 201, "holds up to 200"), (" ", "Type a sentence")):
        sentence_input.fill(text)
        sentence_input.press("Enter")
        expect(problem).to_contain_text(message)


@pytest.mark.parametrize(("viewport_width", "length"), [(1280, 2), (1280, 80), (390, 15)])
def test_no_text_overlaps_or_is_clipped(create_user, viewport_width, length):
    user = create_user(viewport={"width": viewport_width, "height": 720})
    chinese = make_sentence(length, chinese=True)
    english = make_sentence(length, chinese=False)
    for path, query_params in [
        ("viterbi", {"model": "en-xpos:hmm", "text": english, "paths": 5, "greedy": 1}),
        ("beam", {"text": chinese, "width": 4}),
        ("perceptron", {"text": english, "answer": "X " * length}),
        ("compare", {"text": chinese}),
        ("marginals", {"model": "en-xpos:crf", "text": english}),
    ]:
        figure = FigurePage(user, path, **query_params).show_last_step()
        assert figure.find_layout_errors() == []

    # The row labels of the last figure stay in view when it is scrolled.
    figure.scroll_chart(3000)
    label_x = figure.chart.get_by_text("entropy").bounding_box()["x"]
    chart_x = figure.chart.bounding_box()["x"]
    assert chart_x <= label_x < chart_x + 60
