import itertools

import krippendorff
import numpy as np
import pytest
from statsmodels.stats.inter_rater import cohens_kappa, fleiss_kappa

from seqcore.annotation.coefficients import compute_agreement


def create_item(ratings, missing_rating=None):
    """Return the item with one rater for each of `ratings` that is not `missing_rating`."""
    return {rater: rating for rater, rating in enumerate(ratings) if rating != missing_rating}


def test_cohens_kappa_matches_the_published_example():
    """The 50 grant proposals in the first example of Wikipedia's article."""
    rating_pairs = ["yy"] * 20 + ["yn"] * 5 + ["ny"] * 10 + ["nn"] * 15
    agreement = compute_agreement([create_item(pair) for pair in rating_pairs])
    assert agreement.observed == pytest.approx(0.7)
    assert agreement.cohen == pytest.approx(0.4)


def test_cohens_kappa_is_the_mean_of_statsmodels_over_pairs():
    ratings = np.random.default_rng(0).integers(-1, 3, (5, 60))  # (raters, items)
    kappas = []
    for first_ratings, second_ratings in itertools.combinations(ratings, 2):
        contingency_table = np.histogram2d(first_ratings, second_ratings, [range(4)] * 2)[0]
        kappas.append(cohens_kappa(contingency_table).kappa)
    items = [create_item(column, missing_rating=-1) for column in ratings.T.tolist()]
    assert compute_agreement(items).cohen == pytest.approx(np.mean(kappas))


def test_fleiss_kappa_equals_statsmodels():
    counts = np.random.default_rng(0).multinomial(5, [0.6, 0.3, 0.1], size=40)
    items = [create_item(np.repeat(range(3), row).tolist()) for row in counts]
    assert compute_agreement([{0: 1, 1: 2}, *items]).fleiss == pytest.approx(fleiss_kappa(counts))


def test_alpha_equals_the_krippendorff_package():
    ratings = np.random.default_rng(0).choice([-1, 0, 1, 2], (4, 300), p=[0.3, 0.5, 0.1, 0.1])
    expected = krippendorff.alpha(
        np.where(ratings < 0, np.nan, ratings), level_of_measurement="nominal"
    )
    items = [create_item(column, missing_rating=-1) for column in ratings.T.tolist()]
    assert compute_agreement(items).alpha == pytest.approx(expected)


def test_fleiss_kappa_matches_the_published_example():
    """The 14 raters in the worked example of Wikipedia's article."""
    category_counts = [
        [0, 0, 0, 0, 14],
        [0, 2, 6, 4, 2],
        [0, 0, 3, 5, 6],
        [0, 3, 9, 2, 0],
        [2, 2, 8, 1, 1],
        [7, 7, 0, 0, 0],
        [3, 2, 6, 3, 0],
        [2, 5, 3, 2, 2],
        [6, 5, 2, 1, 0],
        [0, 2, 2, 3, 7],
    ]
    items = [create_item(np.repeat(range(5), counts).tolist()) for counts in category_counts]
    agreement = compute_agreement(items)
    assert round(agreement.observed, 3) == 0.378
    assert round(agreement.fleiss, 3) == 0.210


def test_alpha_matches_the_published_example_with_missing_ratings():
    """Four observers and twelve units, from Krippendorff's "Computing Alpha-Reliability" (2011)."""
    ratings = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    items = [create_item(column, missing_rating=".") for column in zip(*ratings, strict=True)]
    assert round(compute_agreement(items).alpha, 3) == 0.743


def test_coefficients_are_undefined_if_all_ratings_are_equal():
    assert compute_agreement([{1: "a", 2: "a"}, {1: "b"}]) == (1.0, None, None, None)
