"""Keep a teaching page's model and sentence compatible, without discarding typed text."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from seqcore.errors import InputError
from seqcore.explain import textbook
from seqcore.explain.decoding import Decoding
from seqcore.text.sentence import is_chinese
from seqlab.ui.demo.examples import EXAMPLES
from seqlab.ui.demo.model_options import get_input_domain, get_metadata
from seqlab.ui.demo.sentence_input import MAX_SENTENCE_LENGTH
from seqlab.ui.query_params import (
    CONSTRAINTS_PARAM,
    ParamStash,
    ParamValues,
    remove_params,
    swap_params,
)

_MODEL_DEPENDENT_PARAMS = (CONSTRAINTS_PARAM, "unit")


class LanguageDefaults(NamedTuple):
    """The model and the sentence that a page uses for one language until the user changes them."""

    model_name: str
    text: str


class ModelSelector(NamedTuple):
    """The models that a page offers, and its defaults for "zh" and "en", and the user's tables."""

    model_names: Sequence[str]
    defaults_by_language: Mapping[str, LanguageDefaults]
    edited_tables: ParamStash

    def get_default_text(self, model_name: str) -> str:
        """Return the sentence that the page opens with for `model_name`."""
        case = textbook.load_cases().get(model_name)
        if case:
            return case.sentence
        return self.defaults_by_language[get_input_domain(model_name)].text

    def select_model(self, model_name: str, text: str) -> str:
        """Return `model_name` if it suits `text`, or else an offered model that does, if any."""
        if not text.strip() or is_suitable(model_name, text):
            return model_name
        cases = textbook.load_cases()
        if model_name in cases:
            for name in self.model_names:
                if name in cases and is_suitable(name, text):
                    return name
        if not any(map(str.isalpha, text)):
            return model_name  # such as a mistyped list of a textbook case's symbols
        return self.defaults_by_language["zh" if is_chinese(text) else "en"].model_name

    def handle_text_change(self, values: ParamValues) -> None:
        """Edit the query parameters `values`, so that their model suits their new sentence."""
        if "tables" in values and values["text"] not in EXAMPLES:
            return  # the user may be about to add the sentence's symbols to the edited tables
        previous_model_name = values["model"]
        values["model"] = self.select_model(previous_model_name, values["text"])
        if values["model"] != previous_model_name:
            self._switch_model(values, previous_model_name)

    def handle_model_change(self, values: ParamValues, previous_model_name: str) -> None:
        """Edit the query parameters `values` for their model, which was `previous_model_name`.

        A built-in sentence is replaced if it is not meant for the new model. Typed text stays.
        """
        self._switch_model(values, previous_model_name)
        model_name = values["model"]
        text = values["text"]
        is_default = text == self.get_default_text(previous_model_name)
        is_new_domain = get_input_domain(model_name) != get_input_domain(previous_model_name)
        is_unsuitable_example = text in EXAMPLES and not is_suitable(model_name, text)
        if (is_default and is_new_domain) or is_unsuitable_example:
            remove_params(values, "text", "answer", "other")
        elif set(get_metadata(model_name).labels) != set(get_metadata(previous_model_name).labels):
            remove_params(values, "answer")

    def _switch_model(self, values: ParamValues, previous_model_name: str) -> None:
        remove_params(values, *_MODEL_DEPENDENT_PARAMS)
        swap_params(values, ["tables"], self.edited_tables, previous_model_name)


def is_suitable(model_name: str, text: str) -> bool:
    """Return whether the trained model or the textbook case `model_name` is meant for `text`."""
    if model_name in textbook.load_cases():
        try:
            Decoding(model_name, text[:MAX_SENTENCE_LENGTH])
        except InputError:
            return False
        return True
    if get_input_domain(model_name) == "en":
        return not is_chinese(text)
    # A model for unspaced text may also be meant for Japanese or Thai.
    letters = "".join(filter(str.isalpha, text))
    return not letters or not letters.isascii()
