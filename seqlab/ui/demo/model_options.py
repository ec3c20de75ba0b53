"""The options in a teaching page's model menu: trained models and textbook cases."""

from collections.abc import Callable, Sequence

from seqcore.explain import textbook
from seqcore.i18n import N_, _
from seqcore.models.loading import list_models, list_starters
from seqcore.models.metadata import ModelMetadata
from seqcore.models.registry import get_algorithm
from seqlab.ui.model_cards import get_model_title

_TEXTBOOK_TITLES = frozendict(
    {
        "janet": N_("Textbook: Janet will back the bill"),
        "ice-cream": N_("Textbook: ice creams"),
        "ice-cream-older": N_("Textbook: ice creams, earlier editions"),
        "eisner-33-days": N_("Textbook: Eisner’s 33 days"),
        "li-hang-boxes": N_("Textbook: Li Hang’s boxes"),
        "li-hang-crf": N_("Textbook: Li Hang’s CRF"),
    }
)


def list_model_names(
    predicate: Callable[[ModelMetadata], bool] = lambda _metadata: True,
    *,
    include_textbook: bool = False,
) -> list[str]:
    """Return the names of the models that satisfy `predicate`, those for Chinese text first.

    With `include_textbook`, the names of the textbook cases come before them.
    """
    models = list_models()
    names = [name for name, metadata in models.items() if predicate(metadata)]
    names.sort(key=lambda name: models[name].spaced)
    return [*_TEXTBOOK_TITLES, *names] if include_textbook else names


def has_lattice(metadata: ModelMetadata) -> bool:
    """Return whether a lattice holds all the scores of the model with `metadata`."""
    return not get_algorithm(metadata.algorithm).uses_beam_search


def get_model_titles(names: Sequence[str]) -> dict[str, str]:
    """Return the translated menu title of each model or textbook case in `names`."""
    models = list_models()
    titles = {}
    for name in names:
        if name in _TEXTBOOK_TITLES:
            titles[name] = _(_TEXTBOOK_TITLES[name])
        else:
            titles[name] = get_model_title(models[name])
    return titles


def get_metadata(model_name: str) -> ModelMetadata:
    """Return the metadata of the model or textbook case `model_name`, without loading weights."""
    case = textbook.load_cases().get(model_name)
    if case:
        return case.model.metadata
    return list_starters().get(model_name) or list_models()[model_name]  # the latter reads files


def get_input_domain(model_name: str) -> str:
    """Return a key that is equal for two models if they accept the same sentences.

    The key of a trained model is "zh" or "en". Each textbook case has its own name as its key.
    """
    if model_name in _TEXTBOOK_TITLES:
        return model_name
    return "en" if get_metadata(model_name).spaced else "zh"
