import pytest

import seqcore
from seqcore import Sentence
from seqcore.models.training_data import TrainingData
from seqcore.training.calibration import fit_temperature


@pytest.mark.parametrize(
    ("correct_count", "expected"),
    [
        pytest.param(81, 0.5, id="underconfident"),
        pytest.param(9, 1.0, id="calibrated"),
        pytest.param(3, 2.0, id="overconfident"),
    ],
)
def test_temperature_matches_the_predicted_odds_to_the_observed_odds(correct_count, expected):
    # The model's odds are 9 to 1, so the optimum has 9 ** (1 / temperature) = correct_count.
    model = seqcore.hmm_from_tables("AB", "x", [0.9, 0.1], [[1, 1], [1, 1]], [[1], [1]])
    tags = ["A"] * correct_count + ["B"]
    sentences = [Sentence.from_words(["x"], [tag]) for tag in tags]
    data = TrainingData.from_sentences(sentences, model.metadata)
    assert fit_temperature(model, data) == pytest.approx(expected, rel=0.02)
