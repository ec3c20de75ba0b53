"""The input of a teaching page: a model, a sentence and constraints, all stored in the URL."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self, cast

import streamlit as st

from seqcore import InputError, charts, load
from seqcore.charts.sentence_input import decode_sentence
from seqcore.explain import textbook
from seqcore.explain.pins import select_possible_pins
from seqcore.i18n import _
from seqcore.models.metadata import ModelMetadata
from seqcore.models.model import Model
from seqlab.ui.demo.constraints import format_constraints, parse_constraints
from seqlab.ui.demo.examples import EXAMPLES
from seqlab.ui.demo.label_legend import get_label_meanings, show_label_legend
from seqlab.ui.demo.linked_figures import load_linked_figure
from seqlab.ui.demo.model_options import get_metadata, get_model_titles
from seqlab.ui.demo.model_selection import LanguageDefaults, ModelSelector, is_suitable
from seqlab.ui.demo.sentence_input import (
    MAX_SENTENCE_LENGTH,
    show_sentence_input,
    validate_sentence,
)
from seqlab.ui.demo.views import View
from seqlab.ui.figure import show_serialized_figure
from seqlab.ui.query_params import (
    CONSTRAINTS_PARAM,
    ParamValues,
    QueryParams,
    read_params,
    remove_params,
)

__all__ = ["LAST_STEP", "DemoInput", "LanguageDefaults"]

LAST_STEP = -1
_TABLE_EDITOR_KEY = "table-editor"
_MAX_ANNOTATION_LENGTH = 3 * MAX_SENTENCE_LENGTH


@dataclass
class DemoInput:
    """The selected model and sentence, with the widgets that the teaching pages share."""

    params: QueryParams
    model_name: str  # of a trained model or a textbook case
    text: str
    tables: str = ""  # set by `show_table_editor`
    constraints: dict[int, str] = field(default_factory=dict)  # set by `load_constraints`
    warning: str = ""  # set by `load_constraints`

    @classmethod
    def show_header(
        cls,
        title: str,
        model_names: Sequence[str],
        *,
        default_model: str,
        chinese: LanguageDefaults,
        english: LanguageDefaults,
    ) -> Self:
        """Show `title`, a menu of `model_names` and the sentence field. Return their values.

        The page opens with `default_model`. `chinese` or `english` applies when the user selects
        a model or enters a sentence in that language.
        """
        params = QueryParams()
        titles = get_model_titles(model_names)
        edited_tables = st.session_state.setdefault("edited-tables", {})
        selector = ModelSelector(model_names, {"zh": chinese, "en": english}, edited_tables)
        url_values = read_params()
        if url_values.get("model") not in model_names:
            default_model = selector.select_model(default_model, url_values.get("text", ""))

        def handle_model_change(values: ParamValues) -> None:
            # This runs before the next rerun, so `model_name` is still the previous model.
            selector.handle_model_change(values, model_name)

        with st.container(horizontal=True, vertical_alignment="center", key="demo-header"):
            st.title(title, anchor=False, width="content")
            model_name: str = st.selectbox(
                _("Model"),
                model_names,
                format_func=titles.__getitem__,
                label_visibility="collapsed",
                width=310,
                **params.bind_widget("model", default_model, model_names, handle_model_change),
            )
            default_text = selector.get_default_text(model_name)
            text = show_sentence_input(params, default_text, selector.handle_text_change)
            demo = cls(params, model_name, text)
            if demo.textbook_case and not is_suitable(model_name, text):
                st.button(
                    _("Use the textbook’s sentence"),
                    on_click=params.update_url,
                    args=[lambda values: remove_params(values, "text", "answer")],
                )
        return demo

    @property
    def textbook_case(self) -> textbook.TextbookCase | None:
        """The selected textbook case, or None if a trained model is selected."""
        return textbook.load_cases().get(self.model_name)

    @property
    def metadata(self) -> ModelMetadata:
        """The metadata of the selected model. Reading it loads no weights."""
        return get_metadata(self.model_name)

    def load_model_and_sentence(self) -> tuple[Model, str | list[str]]:
        """Return the first two arguments of a chart. Invalid input raises `InputError`."""
        if self.textbook_case:
            return textbook.parse_model(self.tables), validate_sentence(self.text).split()
        return load(self.model_name), validate_sentence(self.text)

    def show_menu[T](
        self,
        param: str,
        title: str,
        labels: Mapping[T, str],
        *,
        resets: Sequence[str] = (),
        width: int = 170,
        default: T | None = None,
    ) -> T:
        """Show a menu of `labels`, bound to `param`, and return the key of the selected label.

        If `default` is None, the first label is the default. A change also removes the query
        parameters in `resets`.
        """
        if default is None:
            default = next(iter(labels))
        binding = self.params.bind_widget(
            param, default, labels, lambda values: remove_params(values, *resets)
        )
        selection = st.selectbox(
            title,
            list(labels),
            format_func=labels.__getitem__,
            label_visibility="collapsed",
            width=width,
            **binding,
        )
        return cast("T", selection)

    def show_switch[T](self, param: str, labels: Mapping[T, str], default: T | None = None) -> T:
        """Show a row of `labels`, bound to `param`, and return the key of the selected label.

        If `default` is None, the first label is the default.
        """
        if default is None:
            default = next(iter(labels))
        selection = st.segmented_control(
            " / ".join(labels.values()),
            list(labels),
            required=True,
            format_func=labels.__getitem__,
            label_visibility="collapsed",
            wrap=True,
            **self.params.bind_widget(param, default, labels),
        )
        return cast("T", selection)

    def show_view_switch(self, views: Mapping[str, View]) -> str:
        """Show the titles of `views`, and return the name of the selected view."""
        return self.show_switch("view", {name: view.title for name, view in views.items()})

    def show_table_editor(self) -> None:
        """Show an editor for the tables of a textbook case. A trained model has none."""
        case = self.textbook_case
        if not case:
            return

        def close_editor() -> None:
            st.session_state[_TABLE_EDITOR_KEY] = False

        editor = st.popover(_("Edit the tables"), key=_TABLE_EDITOR_KEY, on_change="rerun")
        with editor, st.container(key="tables"):
            binding = self.params.bind_widget(
                "tables",
                case.tables,
                on_change=lambda values: remove_params(values, CONSTRAINTS_PARAM),
                in_popover=True,
            )
            self.tables = st.text_area(
                _("Change any number, or add rows and columns."),
                height="content",
                width=680,
                **binding,
            )
            with st.container(horizontal=True):
                # The click takes the focus from the text area, which then submits its text.
                st.button(_("Apply"), type="primary", on_click=close_editor)
                st.button(
                    _("Restore the example"),
                    on_click=self.params.update_url,
                    args=[lambda values: remove_params(values, "tables", CONSTRAINTS_PARAM)],
                )
            st.caption(case.source)

    def show_gold_input(self) -> str:
        """Show a field for the gold annotation of the sentence, and return its text."""
        task = self.metadata.task
        if task.finds_words:
            placeholder = _("The right answer: words separated by spaces")
        else:
            placeholder = _("The right answer: a tag for each word")
        default_annotation = EXAMPLES.get(self.text, {}).get(task, "")
        binding = self.params.bind_widget("answer", default_annotation)
        st.text(_("Right answer"))
        annotation: str = st.text_input(
            placeholder, placeholder=placeholder, label_visibility="collapsed", **binding
        )
        return annotation[:_MAX_ANNOTATION_LENGTH]

    def load_constraints(self) -> dict[int, str]:
        """Return the constraints in the URL. If there are any, show a button that clears them.

        A constraint that no path satisfies is left out, and `show_figure` then shows a warning.
        For a textbook case, call `show_table_editor` first.
        """
        self.constraints = parse_constraints(st.query_params.get(CONSTRAINTS_PARAM, ""))
        if self.constraints:
            self._remove_impossible_constraints()
        if self.constraints:
            st.button(
                _("Clear the pins ({count})", count=len(self.constraints)),
                on_click=self.params.update_url,
                args=[lambda values: remove_params(values, CONSTRAINTS_PARAM)],
            )
        return self.constraints

    def _remove_impossible_constraints(self) -> None:
        try:
            decoding = decode_sentence(*self.load_model_and_sentence())
        except InputError:
            return  # the page reports it in place of the figure
        possible_constraints = select_possible_pins(decoding, self.constraints)
        for position, label in self.constraints.items():
            if position not in possible_constraints:
                self.warning = _(
                    "Position {position} cannot be pinned to {label}, because no path would"
                    " remain.",
                    position=position + 1,
                    label=label,
                )
        self.constraints = possible_constraints

    def show_figure(
        self,
        plot: Callable[[], charts.Figure],
        initial_step: int = 0,
        on_select: Callable[[int, str], None] | None = None,
    ) -> None:
        """Show the figure that `plot` returns at `initial_step`, and the meanings of its labels.

        `on_select` receives the index and the label that the user selects in the figure. By
        default, it toggles the constraint to that label at that position.
        """
        identity = f"{self.model_name}: {self.text}"
        on_pin = on_select or self._toggle_constraint
        figure = load_linked_figure(self.params, plot, identity, self.constraints)
        show_serialized_figure(
            figure, on_pin=on_pin, default_step=initial_step, warning=self.warning
        )
        show_label_legend(figure, self.get_label_meanings())

    def get_label_meanings(self) -> dict[str, str]:
        """Return the translated meaning of each known label of the selected model."""
        return get_label_meanings(self.metadata.task, self.model_name)

    def _toggle_constraint(self, position: int, label: str) -> None:
        constraints = dict(self.constraints)
        # The new constraint goes last, so that it is the one to be left out if it is impossible.
        previous_label = constraints.pop(position, None)
        if label != previous_label:
            constraints[position] = label
        new_values = {CONSTRAINTS_PARAM: format_constraints(constraints)}
        self.params.update_url(lambda values: values.update(new_values))
