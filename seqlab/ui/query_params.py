"""Store the values of a page's widgets in its URL, so that a link opens the same view.

Streamlit's own binding writes the label of an option, which depends on the language. This module
writes the option's value.
"""

import uuid
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

import streamlit as st

from seqcore.i18n import _, get_language
from seqlab.ui.long_params import DIGEST_SUFFIX, expand_params, shorten_params

type ParamValues = dict[str, str]
type ParamStash = dict[str, ParamValues]  # the edits of unselected models, by model name
type ParamEditor = Callable[[ParamValues], object]  # modifies the values in place

CONSTRAINTS_PARAM = "pins"  # set by clicks on a figure, so it has no widget
PROJECT_PARAM = "project"  # set by `project_menu`
# A figure's "Copy link" writes these two. They apply only until a widget changes.
STEP_PARAM = "step"
CELL_PARAM = "cell"
_LANGUAGE_PARAM = "lang"  # Streamlit keeps it, and lets only its widget write it
# These are written even at their defaults, because the other defaults depend on them.
_ALWAYS_WRITTEN_PARAMS = frozenset({"model", "text"})


class _Binding(NamedTuple):
    widget_key: str
    default: object


class QueryParams:
    """The bound widgets of one page. They read their values from the URL, and write changes."""

    def __init__(self) -> None:
        self._bindings: dict[str, _Binding] = {}  # by parameter name

    def bind_widget(
        self,
        name: str,
        default: object,
        choices: Collection[object] = (),
        on_change: ParamEditor = lambda _values: None,
        *,
        in_popover: bool = False,
    ) -> dict[str, Any]:
        """Return the keyword arguments that bind a widget to the query parameter `name`.

        The widget gets `default` if the parameter is missing or is not among `choices`. When the
        widget changes, `on_change` may edit the parameters before they are written. Set
        `in_popover` for a widget inside `st.popover`.
        """
        value = _read_value(name, default, choices)
        key = _get_widget_key(name)
        self._bindings[name] = _Binding(key, default)
        if choices and has_missed_change(key, value):
            self.update_url(on_change)
            value = _read_value(name, default, choices)
        if in_popover and st.session_state.get(key, value) != value:
            # A closed popover's widget ignores a new value, and would send its old one back.
            st.session_state[f"{name}-generation"] = uuid.uuid4().hex
            key = _get_widget_key(name)
            self._bindings[name] = _Binding(key, default)
        # The browser creates a widget late while the page loads, or when its popover opens, and
        # with only the state that the last run set. Setting a text field would discard typing.
        is_text_field = isinstance(default, str) and not choices
        if in_popover or not is_text_field or st.session_state.get(key) != value:
            st.session_state[key] = value
        return {"key": key, "on_change": self.update_url, "args": [on_change]}

    def get_values(self) -> dict[str, object]:
        """Return the value of each widget that this run has bound, by its parameter's name."""
        return {
            name: st.session_state.get(binding.widget_key, binding.default)
            for name, binding in self._bindings.items()
        }

    def update_url(self, edit_params: ParamEditor) -> None:
        """Write the values of the bound widgets to the URL, after applying `edit_params`.

        The parameters of widgets that the current view does not show keep their values.
        """
        values = read_params()
        remove_params(values, *(name + DIGEST_SUFFIX for name in self._bindings))
        remove_params(values, *self._bindings, STEP_PARAM, CELL_PARAM, _LANGUAGE_PARAM)
        for name, value in self.get_values().items():
            if value != self._bindings[name].default or name in _ALWAYS_WRITTEN_PARAMS:
                values[name] = _format_value(value)
        edit_params(values)
        st.query_params.from_dict(shorten_params(values))


def read_params() -> ParamValues:
    """Return the values in the URL, including the long ones that the server stores for it."""
    return expand_params(st.query_params.to_dict())


def swap_params(
    values: ParamValues, names: Collection[str], stash: ParamStash, previous_model_name: str
) -> None:
    """Move the parameters `names` of `previous_model_name` from `values` to `stash`.

    `values` then gets the parameters that `stash` has for its new model.
    """
    stash[previous_model_name] = {name: values.pop(name) for name in names if name in values}
    values.update(stash.get(values["model"], {}))


def has_missed_change(widget_key: str, url_value: object) -> bool:
    """Return whether the user has changed the widget `widget_key`, but the URL has not followed.

    `url_value` is the widget's value in this run's URL. Call this once before drawing the widget.
    A fragment's automatic rerun can carry a new value just before the widget's own rerun, which
    then gets the old URL and calls no callback.
    """
    previous_key = f"{widget_key}-previous"
    is_url_unchanged = st.session_state.get(previous_key) == url_value
    is_missed = is_url_unchanged and st.session_state.get(widget_key, url_value) != url_value
    st.session_state[previous_key] = st.session_state[widget_key] if is_missed else url_value
    return is_missed


def remove_params(values: ParamValues, *names: str) -> None:
    """Remove `names` from `values`, which resets their widgets to the defaults."""
    for name in names:
        values.pop(name, None)


def _get_widget_key(name: str) -> str:
    generation = st.session_state.get(f"{name}-generation", "")
    return f"{name}-{get_language()}{generation}"


def _read_value(name: str, default: object, choices: Collection[object]) -> object:
    values = read_params()
    if name + DIGEST_SUFFIX in values:
        st.toast(_("This link’s text is no longer on the server, so the page shows its example."))
    text = values.get(name)
    return default if text is None else _parse_value(text, default, choices)


def _parse_value(text: str, default: object, choices: Collection[object]) -> object:
    """Return the value that `_format_value` converts to `text`. It has the type of `default`."""
    if isinstance(default, list):
        return [item for item in dict.fromkeys(text.split(",")) if item in choices]
    if isinstance(default, bool) and not choices:
        choices = (False, True)
    if not choices:
        return text
    choices_by_text = {_format_value(choice): choice for choice in choices}
    return choices_by_text.get(text, default)


def _format_value(value: object) -> str:
    if isinstance(value, list):
        return ",".join(value)
    if isinstance(value, bool):
        return str(int(value))
    return str(value)
