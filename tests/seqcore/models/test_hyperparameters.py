import math

import pytest

from seqcore import InputError
from seqcore.models.crf import CrfHyperparameters
from seqcore.models.registry import ALGORITHMS, get_algorithm
from seqcore.models.word_beam.training import WordBeamHyperparameters


@pytest.mark.parametrize("name", ALGORITHMS)
def test_defaults_are_valid_and_round_trip_through_settings(name):
    defaults = get_algorithm(name).hyperparameters
    settings = defaults.to_settings()
    assert defaults.apply_overrides(settings) == defaults
    assert type(defaults).from_settings({"seed": 0, **settings}) == defaults


def test_overrides_are_parsed_and_use_the_stored_names():
    hyperparameters = CrfHyperparameters().apply_overrides({"epochs": "3", "rate": "1e-2"})
    assert hyperparameters == CrfHyperparameters(epochs=3, learning_rate=0.01)
    assert hyperparameters.to_settings()["rate"] == 0.01


def test_names_and_choices_are_case_insensitive():
    hyperparameters = WordBeamHyperparameters().apply_overrides({"UPDATE": "Early"})
    assert hyperparameters.update == "early"


@pytest.mark.parametrize("dropout", [0, 0.9])
def test_bounds_are_inclusive(dropout):
    assert CrfHyperparameters().apply_overrides({"dropout": dropout}).dropout == dropout


@pytest.mark.parametrize("value", [math.nan, "nan", math.inf, "-inf", -0.01, 0.91, "x", "", True])
def test_invalid_number_raises_input_error(value):
    with pytest.raises(InputError, match=r"expected dropout to be a number from 0 to 0\.9"):
        CrfHyperparameters().apply_overrides({"dropout": value})


@pytest.mark.parametrize("value", [0, 1001, 2.5, math.nan, math.inf])
def test_invalid_integer_raises_input_error(value):
    with pytest.raises(InputError, match="expected epochs to be an integer from 1 to 1000"):
        CrfHyperparameters().apply_overrides({"epochs": value})


def test_invalid_choice_raises_input_error():
    with pytest.raises(InputError, match="update to be one of max-violation, early, got 'late'"):
        WordBeamHyperparameters().apply_overrides({"update": "late"})


@pytest.mark.parametrize("name", ["beam", "learning_rate"])
def test_unknown_name_raises_input_error(name):
    with pytest.raises(InputError, match=f"unknown setting '{name}': expected epochs, rate"):
        CrfHyperparameters().apply_overrides({name: 1})
