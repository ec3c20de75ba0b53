"""The Streamlit component that displays a `Figure`. Its browser side is static/figure.js."""

import json
from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from seqlab.frontend.figure_payload import create_figure_payload
from seqlab.ui.components import get_component
from seqlab.ui.query_params import CELL_PARAM, STEP_PARAM
from seqlab.ui.session import get_current_user
lazy from seqcore.charts import Figure

_MAX_STEP_DIGITS = 6


class SerializedFigure(NamedTuple):
    """The part of a figure's data that is the same for every session."""

    json_object: bytes
    identity: str
    has_quiz: bool
    drawn_words: frozenset[str]


def serialize_figure(figure: Figure, identity: str) -> SerializedFigure:
    """Return `figure` in the current language.

    `identity` names the figure's input, such as a model and a sentence. While it is unchanged,
    reruns keep the current step and the selected cell.
    """
    payload = create_figure_payload(figure, identity)
    marks = [*figure.datasets.get("texts", []), *figure.datasets.get("sticky_texts", [])]
    return SerializedFigure(
        json.dumps(payload, check_circular=False).encode(),
        payload["identity"],
        has_quiz=any(step.quiz for step in figure.steps),
        drawn_words=frozenset(word for mark in marks for word in mark["text"].split()),
    )


def show_figure(figure: Figure, key: str, identity: str, *, default_step: int = 0) -> None:
    """Display `figure`. The other parameters are those of the two functions that this calls."""
    show_serialized_figure(serialize_figure(figure, identity), key, default_step=default_step)


def show_serialized_figure(
    figure: SerializedFigure,
    key: str = "figure",
    on_pin: Callable[[int, str], None] = lambda _position, _label: None,
    *,
    default_step: int = 0,
    warning: str = "",
) -> None:
    """Display `figure` as the component with the widget key `key`.

    A figure with a new identity opens at the step in the URL, or else at the index `default_step`,
    where −1 is the last step.

    `on_pin` receives the position and the label that the user pins or unpins, or else the index
    of the network unit that the user selects and "". `warning` is shown at every step.
    """
    session_fields = {
        "identity": f"{figure.identity} {default_step}",
        "warning": warning,
        "initial_step": _get_initial_step(default=default_step),
        "initial_key": st.query_params.get(CELL_PARAM, ""),
        "query_parameters": {"step": STEP_PARAM, "key": CELL_PARAM},
        "submits_quiz": figure.has_quiz and bool(get_current_user().student),
    }

    def handle_pin_change() -> None:
        pin = st.session_state[key]["pin"]
        if pin:
            on_pin(*pin)

    data = _merge_json_objects(figure.json_object, json.dumps(session_fields).encode())
    get_component("figure")(key=key, data=data, on_pin_change=handle_pin_change)


def _merge_json_objects(first: bytes, second: bytes) -> bytes:
    """Return an object with the fields of both, without parsing them. A later field wins.

    >>> json.loads(_merge_json_objects(b'{"a": 1, "b": 2}', b'{"b": 3}'))
    {'a': 1, 'b': 3}
    """
    return first.removesuffix(b"}") + b"," + second.removeprefix(b"{")


def _get_initial_step(default: int) -> int:
    """Return the index of the step in the URL, which counts from 1, or `default` if it has none."""
    step_number = st.query_params.get(STEP_PARAM, "")[:_MAX_STEP_DIGITS]
    return int(step_number) - 1 if step_number.isdecimal() else default
