"""Sessions with the same inputs share one computation, and other sessions never get its figure."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest
from streamlit.testing.v1 import AppTest

import seqcore
from seqcore import charts
from seqcore.models.loading import get_custom_models_directory
from seqlab.ui.demo import linked_figures

SCRIPT = """
import streamlit as st
from seqcore import i18n
from seqlab.ui.demo.linked_figures import load_linked_figure
from seqlab.ui.query_params import QueryParams

with i18n.language.set(st.session_state["language"]):
    params = QueryParams()
    text = st.text_input("Sentence", **params.bind_widget("text", "default"))
    plot = st.session_state["plot"]
    figure = load_linked_figure(params, lambda: plot(text), "", st.session_state["constraints"])
    st.session_state["figure"] = figure
"""


@pytest.fixture
def plot(tmp_path, monkeypatch):
    monkeypatch.setenv("SEQLAB_DATA", str(tmp_path))
    linked_figures._serialize_once.clear()
    return Mock(side_effect=charts.Figure)


def open_link(plot, language="en", constraints=frozendict(), **query_params):
    """Run the page in a new session, and return the name of its figure."""
    app = AppTest.from_string(SCRIPT, default_timeout=60)
    app.session_state["plot"] = plot
    app.session_state["language"] = language
    app.session_state["constraints"] = constraints
    app.query_params.update(query_params)
    return json.loads(app.run().session_state["figure"].json_object)["name"]


def test_a_link_is_computed_once_whatever_its_step(plot):
    names = [
        open_link(plot, text="a"),
        open_link(plot, text="b"),
        open_link(plot, text="a", step=3),
    ]
    assert names == ["a", "b", "a"]
    assert plot.call_count == 2


@pytest.mark.parametrize("difference", [{"language": "zh"}, {"constraints": {0: "B"}}])
def test_another_input_is_computed_separately(plot, difference):
    open_link(plot)
    open_link(plot, **difference)
    assert plot.call_count == 2


def test_a_replaced_custom_model_is_not_drawn_from_the_cache(plot, en):
    directory = get_custom_models_directory() / "tagger"
    for expected_count in (1, 2):
        seqcore.save(en.tagger, directory)
        open_link(plot)
        assert plot.call_count == expected_count


def test_simultaneous_sessions_wait_for_one_computation(plot):
    def plot_slowly():
        time.sleep(0.05)
        return plot("name")

    with ThreadPoolExecutor(8) as pool:
        for _index in range(8):
            pool.submit(linked_figures._serialize_once, "key", "", plot_slowly)
    assert plot.call_count == 1
