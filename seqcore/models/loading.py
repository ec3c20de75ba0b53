"""Load a model by a starter's name, a custom model's name or a directory."""

import contextlib
import copy
import functools
import re
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import cast

from seqcore.errors import InputError
from seqcore.formats.word_lists import WordList
from seqcore.i18n import _
from seqcore.models.listed_tags import UnusedTagsWarning, describe_unused_tags
from seqcore.models.metadata import ModelMetadata
from seqcore.models.model import Component, Model
from seqcore.models.multilingual import (
    AUTO_MODEL_NAME,
    MultilingualPipeline,
    create_single_language_error,
)
from seqcore.models.pipeline import Pipeline, as_pipeline
from seqcore.models.segmenter import Segmenter
from seqcore.models.serialization import (
    METADATA_FILE,
    SEGMENTER_DIRECTORY,
    TAGGER_DIRECTORY,
    is_pipeline,
    load_component,
    read_metadata,
)
from seqcore.models.standards import PIPELINES
from seqcore.models.tagger import Tagger
from seqcore.paths import get_data_directory
from seqcore.runtime.atomic_directory import find_current_directory, open_snapshot
lazy from seqcore.models.baselines import BASELINE_NAMES, create_baseline, describe_baselines

_PACKAGE_DIRECTORY = Path(__file__).parent.parent
STARTERS_DIRECTORY = _PACKAGE_DIRECTORY / "starters"
CUSTOM_PREFIX = "my:"  # starts the name of a model in the user's data directory
_CUSTOM_NAME_PATTERN = r"[\w-]+"


def get_starter_directory(name: str) -> Path:
    """Return the directory of the starter `name`, which need not exist yet."""
    return STARTERS_DIRECTORY / name.replace(":", ".")  # Windows allows no colon in a file name


@functools.cache
def list_starters() -> frozendict[str, ModelMetadata]:
    """Return the metadata of each starter, sorted by name."""
    starters = {}
    for path in STARTERS_DIRECTORY.glob(f"*/{METADATA_FILE}"):
        metadata, _lexicon_source = read_metadata(path.parent)
        starters[metadata.name] = metadata
    return frozendict({name: starters[name] for name in sorted(starters)})


def get_custom_models_directory() -> Path:
    """Return the directory of the models whose names start with `CUSTOM_PREFIX`."""
    return get_data_directory() / "models"


def list_models() -> dict[str, ModelMetadata]:
    """Return the metadata of the starters, then of the custom models, by name."""
    models = dict(list_starters())
    for directory in sorted(get_custom_models_directory().glob("*/")):
        if not re.fullmatch(_CUSTOM_NAME_PATTERN, directory.name):
            continue
        name = CUSTOM_PREFIX + directory.name
        # One damaged model must not break every page.
        with contextlib.suppress(InputError, OSError), open_snapshot(directory) as snapshot:
            metadata, _lexicon_source = read_metadata(snapshot)
            models[name] = replace(metadata, name=name)
    return models


def list_models_and_baselines() -> dict[str, ModelMetadata]:
    """Return the metadata of the baselines, then of the models in `list_models`, by name."""
    return describe_baselines(list_starters()) | list_models()


def find_variant(name: str, algorithm: str) -> str:
    """Return the name of the starter `name`'s variant for `algorithm`, or `name` if none exists."""
    variant_name = f"{name}:{algorithm}"
    return variant_name if variant_name in list_starters() else name


def load(
    name: str | Path,
    *,
    segmenter: str | Path | None = None,
    words: Iterable[str] | Mapping[str, str] | WordList | Path | None = None,
    beam: int | None = None,
) -> Model:
    """Return the model `name`: a starter, a baseline, a pipeline such as "zh", or a directory.

    `segmenter` names the model that segments raw text for a tagger. `words` is a word list: its
    path, a list of words, or the tag of each word. `beam` is a word-beam segmenter's width.
    """
    if isinstance(words, str | Path):
        words = WordList.from_file(words)
    elif words is not None and not isinstance(words, WordList):
        words = WordList.from_words(words)
    if _is_auto_name(name) and not segmenter:
        return _load_multilingual_pipeline(str(name), words, beam)
    # The snapshot keeps a save from replacing a pipeline between the loads of its components.
    with open_snapshot(Path(name)):
        return _load_model(name, segmenter, words, beam)


def is_registered_name(name: str) -> bool:
    """Return whether `name` is a starter, a pipeline or a custom model, and so is no path."""
    if name.startswith(CUSTOM_PREFIX):
        return name in list_models()
    if name.partition(":")[0] in PIPELINES:
        return _resolve_pipeline(name) is not None
    return name in list_starters() or _is_auto_name(name)


def _is_auto_name(name: str | Path) -> bool:
    """Return whether `name` is "auto", or one of its variants, such as "auto:crf"."""
    if not isinstance(name, str) or not name.startswith(AUTO_MODEL_NAME):
        return False
    variant_suffix = name.removeprefix(AUTO_MODEL_NAME)
    is_variant = variant_suffix.startswith(":") and _resolve_pipeline(f"zh{variant_suffix}")
    return not variant_suffix or bool(is_variant)


def _load_multilingual_pipeline(
    name: str, words: WordList | None, beam: int | None
) -> MultilingualPipeline:
    variant_suffix = name.removeprefix(AUTO_MODEL_NAME)
    english_name = f"en{variant_suffix}" if _resolve_pipeline(f"en{variant_suffix}") else "en"
    chinese = _load_model(f"zh{variant_suffix}", None, words, beam)
    english = _load_model(english_name, None, words, None)  # no English starter has a beam
    return MultilingualPipeline({"zh": as_pipeline(chinese), "en": as_pipeline(english)})


def _load_model(
    name: str | Path,
    segmenter: str | Path | None,
    words: WordList | None,
    beam: int | None,
) -> Model:
    component_names = _resolve_pipeline(name)
    if component_names:
        default_segmenter, name = component_names
        segmenter = segmenter or default_segmenter
    if segmenter:
        tagger = _configure_tagger(load_tagger(name), words)
        return Pipeline(_configure_segmenter(load_segmenter(segmenter), words, beam), tagger)

    component = _load_by_name(name)
    if words is None and beam is None:
        return component
    if isinstance(component, Segmenter):
        return _configure_segmenter(component, words, beam)
    tagger = cast("Tagger", component)
    if tagger.metadata.segmenter is None and beam is None:
        return _configure_tagger(tagger, words)
    configured_segmenter = _configure_segmenter(tagger.segmenter, words, beam)
    return Pipeline(configured_segmenter, _configure_tagger(tagger, words))


def _resolve_pipeline(name: str | Path) -> tuple[str | Path, str | Path] | None:
    """Return the names of the segmenter and the tagger, or None if `name` is not a pipeline."""
    if isinstance(name, str):
        standard_name, separator, algorithm = name.partition(":")
        if standard_name in PIPELINES:
            standard = PIPELINES[standard_name]
            segmenter_name = find_variant(standard.segmenter, algorithm)
            tagger_name = find_variant(standard.tagger, algorithm)
            has_variant = segmenter_name != standard.segmenter or tagger_name != standard.tagger
            if separator and not has_variant:
                return None
            return segmenter_name, tagger_name
    if name not in list_starters() and is_pipeline(find_current_directory(Path(name))):
        return Path(name, SEGMENTER_DIRECTORY), Path(name, TAGGER_DIRECTORY)
    return None


def _configure_segmenter(
    segmenter: Segmenter, words: WordList | None, beam_width: int | None
) -> Segmenter:
    if words is not None:
        segmenter = segmenter.add_word_list(words)
    if beam_width is not None:
        segmenter = segmenter.set_beam_width(beam_width)
    return segmenter


def _configure_tagger(tagger: Tagger, words: WordList | None) -> Tagger:
    if words is None:
        return tagger
    message = describe_unused_tags(words, tagger.metadata.labels)
    if message:
        warnings.warn(message, UnusedTagsWarning, skip_file_prefixes=(str(_PACKAGE_DIRECTORY),))
    return tagger.add_word_list(words)


def load_segmenter(name: str | Path) -> Segmenter:
    """Return the model `name`, or raise `InputError` if it is not a segmenter."""
    component = _load_by_name(name)
    if not isinstance(component, Segmenter):
        raise InputError(_("expected a segmenter, but {name} is a tagger", name=name))
    return component


def load_tagger(name: str | Path) -> Tagger:
    """Return the model `name`, or raise `InputError` if it is not a tagger."""
    component = _load_by_name(name)
    if not isinstance(component, Tagger):
        raise InputError(_("expected a tagger, but {name} is a segmenter", name=name))
    return component


def _load_by_name(name: str | Path) -> Component:
    if _is_auto_name(name):
        raise create_single_language_error()
    # Cached models are copied shallowly: callers share the weights, which never change.
    if isinstance(name, str) and name in list_starters():
        return copy.copy(_load_starter(name))
    if isinstance(name, str) and name in BASELINE_NAMES:
        return copy.copy(_load_baseline(name))
    if isinstance(name, str) and name.startswith(CUSTOM_PREFIX) and name in list_models():
        directory = get_custom_models_directory() / name.removeprefix(CUSTOM_PREFIX)
        with open_snapshot(directory) as snapshot:
            modified_at = (snapshot / METADATA_FILE).stat().st_mtime_ns
            return copy.copy(_load_custom_model(name, snapshot, modified_at))
    with open_snapshot(Path(name)) as snapshot:
        if not snapshot.is_dir():
            message = _("no starter or model directory is called {name!r}: see `seqlab models`")
            raise InputError(message.format(name=str(name)))
        return load_component(snapshot, load_segmenter)


@functools.cache
def _load_starter(name: str) -> Component:
    return load_component(get_starter_directory(name), load_segmenter)


@functools.cache
def _load_baseline(name: str) -> Component:
    return create_baseline(describe_baselines(list_starters())[name], _load_starter)


@functools.lru_cache(maxsize=8)
def _load_custom_model(name: str, directory: Path, _modified_at: int) -> Component:
    """Load a custom model. `_modified_at` is in the cache key, so a replaced model is reloaded."""
    component = load_component(directory, load_segmenter)
    component.metadata.name = name
    return component
