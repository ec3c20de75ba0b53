"""The gates page, and training a network from the Train page."""

import csv
import io

import pytest
from playwright.sync_api import expect

from seqcore import Decoding
from seqcore.neural.tracing import Trace
from tests.support.figures import FigurePage, parse_number
from tests.support.samples import INPUTS

TEXT = "他在（2020年）研究生命"
UNIT = 7
ROUNDING_TOLERANCE = 0.0051  # figures show two decimals


@pytest.fixture
def backward_gates():
    """The gates of the backward direction of the page's default model on `TEXT`."""
    decoding = Decoding("zh-seg:bilstm-crf", TEXT)
    return Trace.from_model(decoding.model, decoding.batch).gates[0, 1]


def test_the_gate_map_shows_the_traced_values(user, backward_gates):
    figure = FigurePage(user, "gates", text=TEXT, gate="forget", direction=1, unit=UNIT)
    forget_gates = backward_gates["forget"]
    cells = figure.get_cells(f"unit {UNIT},")[: len(TEXT)]
    values = [parse_number(texts[0]) for texts in cells]
    assert values == pytest.approx(forget_gates[:, UNIT], abs=ROUNDING_TOLERANCE)

    csv_text = figure.download_file("CSV").decode("utf-8-sig")
    _header, *rows = csv.reader(io.StringIO(csv_text))
    assert len(rows) == forget_gates.shape[1]

    other_unit = rows[2][0]
    figure.chart.locator(f"path[aria-label='unit {other_unit}']").click()
    expect(figure.chart).to_contain_text(f"▸ {other_unit}")


def test_the_cell_diagram_steps_backward_for_a_backward_unit(user, backward_gates):
    figure = FigurePage(user, "gates", text=TEXT, view="cell", direction=1, unit=UNIT)
    figure.press_keys("ArrowRight")
    expect(figure.root).to_contain_text("Reading “生”")
    expected_values = {
        "cₜ₋₁ =": backward_gates["cell"][-1, UNIT],
        "hₜ =": backward_gates["hidden"][-2, UNIT],
    }
    for label, expected_value in expected_values.items():
        value = parse_number(figure.get_cells(label)[0][-1])
        assert value == pytest.approx(expected_value, abs=ROUNDING_TOLERANCE)


@pytest.mark.parametrize("model_name", ["zh-seg:gru", "en-upos:bilstm-crf", "en-upos:rnn"])
def test_no_view_has_overlapping_or_clipped_text(user, model_name):
    figure = FigurePage(user, "gates", model=model_name)
    assert figure.find_layout_errors() == []
    view_buttons = user.page.locator("[class*=st-key-view]").get_by_role("radio").all()
    for view_button in view_buttons[1:]:
        previous_text = figure.chart.text_content()
        view_button.click()
        expect(figure.chart).not_to_have_text(previous_text)
        figure.show_last_step()
        assert figure.find_layout_errors() == []


def test_training_continues_after_its_tab_closes_and_pages_offer_the_model(create_user):
    user = create_user()
    user.open_page("train?from=corpus")
    user.select_option("Algorithm", "gru", query="gru")
    corpus = (INPUTS / "tagged.slash.txt").read_bytes() * 10
    upload = {"name": "我的 语料.txt", "mimeType": "text/plain", "buffer": corpus}
    user.page.locator("input[type=file]").first.set_input_files(upload)
    expect(user.page.get_by_text("语料.txt")).to_be_visible()
    user.click_element("Start training")
    expect(user.page.get_by_role("button", name="Cancel")).to_be_visible()
    user.page.close()

    user = create_user()
    user.open_page("train?from=corpus")
    expect(user.page.get_by_text("is trained")).to_be_visible(timeout=90_000)
    expect(user.page.locator(".chart").last).to_contain_text("Training loss")
    for page_name in ("gates", "viterbi"):
        figure = FigurePage(user, page_name, model="my:model-1", text="小林看书")
        model_menu = user.page.get_by_role("combobox", name="Model")
        expect(model_menu).to_have_value("my:model-1 · Small GRU")
        expect(figure.chart).to_contain_text("林")
    user.tag_text("小林看书")
    user.click_element("Perceptron")
    expect(user.page.get_by_text("my:model-1")).to_be_visible()
