"""The LSTM gates page: the gates and states of a recurrent network on one sentence."""

from contextlib import suppress

import streamlit as st

from seqcore import InputError, charts, load
from seqcore.charts.gate_map import GATE_NAMES, get_concept_name, rank_units
from seqcore.charts.network_experiments import suggest_changed_sentence
from seqcore.explain.units import find_clearest_unit, list_concepts
from seqcore.i18n import _
from seqcore.models.metadata import ModelMetadata
from seqcore.models.model import Model
from seqcore.models.registry import get_algorithm
from seqcore.neural.hyperparameters import NeuralHyperparameters
from seqlab.ui.demo.demo_input import DemoInput, LanguageDefaults
from seqlab.ui.demo.gate_views import get_gate_views, get_heat_map_explanation
from seqlab.ui.demo.model_options import list_model_names
from seqlab.ui.demo.sentence_input import validate_sentence
from seqlab.ui.demo.views import show_introduction
from seqlab.ui.errors import display_input_errors

ALL_GATES = "all"  # the value of `gate` that shows one unit instead of a heat map
GATES_BY_ENCODER = frozendict(
    lstm=("forget", "input", "output", "candidate", "cell", "hidden"),
    gru=("reset", "update", "candidate", "hidden"),
    rnn=("hidden",),
)
# The starters with an LSTM, a GRU and an RNN, by whether their text has spaces between words.
REFERENCE_MODELS = frozendict(
    {
        False: ("zh-seg:bilstm-crf", "zh-seg:gru", "zh-seg:rnn"),
        True: ("en-upos:bilstm-crf", "en-upos:gru", "en-upos:rnn"),
    }
)


def is_recurrent(metadata: ModelMetadata) -> bool:
    """Return whether the model with `metadata` is a network with a recurrent encoder."""
    if not get_algorithm(metadata.algorithm).is_neural:
        return False
    return NeuralHyperparameters.from_settings(metadata.settings).encoder in GATES_BY_ENCODER


def show_unit_menus(
    demo: DemoInput, model: Model, hyperparameters: NeuralHyperparameters
) -> tuple[int, int, str, int]:
    """Show the menus that select a unit of `model`. Return its layer, direction, concept and index.

    The concept is the one by which the units are sorted.
    """
    layer = 0
    if hyperparameters.layer_count > 1:
        layer_labels = {
            i: _("layer {number}", number=i + 1) for i in range(hyperparameters.layer_count)
        }
        layer = demo.show_menu("layer", _("Layer"), layer_labels, resets=["unit"])
    direction_labels = {0: _("forward")}
    if hyperparameters.direction_count == 2:
        direction_labels[1] = _("backward")
    direction = demo.show_menu("direction", _("Direction"), direction_labels, resets=["unit"])
    concept_labels = {
        concept: _("tracks: {concept}", concept=get_concept_name(concept))
        for concept in list_concepts(model.components[-1])
    }
    concept = demo.show_menu(
        "tracks", _("Rank the units by"), concept_labels, resets=["unit"], width=270
    )
    unit_labels = {
        unit: _("unit {unit}", unit=unit) for unit in rank_units(model, layer, direction, concept)
    }
    default_unit = find_clearest_unit(model.components[-1], layer, direction, concept)
    unit = demo.show_menu("unit", _("Unit"), unit_labels, default=default_unit)
    return layer, direction, concept, unit


def select_unit(unit: int, _label: str) -> None:
    """Write `unit` to the URL when the user selects its row in the figure."""
    demo.params.update_url(lambda values: values.update(unit=str(unit)))


demo = DemoInput.show_header(
    _("LSTM gates"),
    list_model_names(is_recurrent),
    default_model="zh-seg:bilstm-crf",
    chinese=LanguageDefaults("zh-seg:bilstm-crf", "南京市长江大桥（建于1968年）很长"),
    english=LanguageDefaults(
        "en-upos:bilstm-crf", "Janet will back the bill (passed in 2019) quickly"
    ),
)
metadata = demo.metadata
hyperparameters = NeuralHyperparameters.from_settings(metadata.settings)
views = get_gate_views(hyperparameters)

introduction_container = st.container()  # filled later, because it depends on the view
view_name = demo.show_view_switch(views)
explanation = views[view_name].explanation
with st.spinner(_("Loading the network…")):  # the first load imports torch
    model = load(demo.model_name)

with st.container(horizontal=True, vertical_alignment="center"):
    match view_name:
        case "gates":
            gate_labels = {ALL_GATES: _("one unit: all gates")}
            for name in GATES_BY_ENCODER[hyperparameters.encoder]:
                gate_labels[name] = _("many units: {gate}", gate=_(GATE_NAMES[name]))
            gate = demo.show_menu("gate", _("Gate"), gate_labels, width=240)
            layer, direction, concept, unit = show_unit_menus(demo, model, hyperparameters)
            if gate != ALL_GATES:
                explanation = get_heat_map_explanation()
                show_every_unit = st.toggle(
                    _("Every unit"), **demo.params.bind_widget("every", False)
                )
        case "cell" | "off":
            layer, direction, concept, unit = show_unit_menus(demo, model, hyperparameters)
        case "change":
            default_text = ""
            with suppress(InputError):  # it is reported in place of the figure
                default_text = suggest_changed_sentence(model, validate_sentence(demo.text))
            st.text(_("Changed sentence"))
            changed_text = st.text_input(
                _("Changed sentence"),
                label_visibility="collapsed",
                **demo.params.bind_widget("other", default_text),
            )

with introduction_container:
    show_introduction(explanation, views[view_name].equation)


def plot_figure() -> charts.Figure:
    """Return the figure of the page's current inputs."""
    text = validate_sentence(demo.text)
    match view_name:
        case "gates" if gate == ALL_GATES:
            return charts.plot_unit_gates(model, text, unit, layer=layer, direction=direction)
        case "gates":
            return charts.gates(
                model,
                text,
                gate,
                layer=layer,
                direction=direction,
                tracks=concept,
                unit=unit,
                every_unit=show_every_unit,
            )
        case "cell":
            return charts.cell(model, text, unit, layer=layer, direction=direction)
        case "off":
            return charts.ablations(model, text, unit, layer=layer, direction=direction)
        case "change":
            return charts.changed(model, text, validate_sentence(changed_text))
        case "influence":
            model_names = list(REFERENCE_MODELS[metadata.spaced])
            if demo.model_name not in model_names:
                model_names.append(demo.model_name)
            return charts.influence(model_names, text)
        case "filters":
            return charts.filters(model, text)
        case _:
            return charts.flow(model, text)


with display_input_errors():
    demo.show_figure(plot_figure, on_select=select_unit)
