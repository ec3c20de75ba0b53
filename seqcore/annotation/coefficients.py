"""Coefficients of agreement between raters, each of whom puts items into categories.

Most items are rated alike, so each distinct item is kept once. `weights` has their frequencies.
"""

import math
import statistics
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from seqcore.runtime.arrays import Indices, Scores

type Item = Mapping[int, Hashable]  # the category that each rater chose
type _Ratings = tuple[tuple[int, Hashable], ...]  # an `Item` as (rater, category) pairs

_MISSING_RATING = -1


class Agreement(NamedTuple):
    """Coefficients of agreement.

    A coefficient is None if it is undefined: no item has two raters, or all ratings are equal.
    """

    observed: float | None  # the fraction of equal ratings, over all pairs of raters
    cohen: float | None  # the mean of Cohen's κ over the pairs of raters
    fleiss: float | None  # Fleiss's κ, over the items with the most frequent number of raters
    alpha: float | None  # Krippendorff's α


def compute_agreement(items: Iterable[Item]) -> Agreement:
    """Return the agreement on those of `items` that have at least two raters."""
    frequencies = Counter(tuple(item.items()) for item in items if len(item) > 1)
    if not frequencies:
        return Agreement(None, None, None, None)
    weights = np.array(list(frequencies.values()), np.float64)
    ratings, category_count = _encode_ratings(frequencies)
    counts = np.stack(  # (items, categories)
        [(ratings == category).sum(axis=0) for category in range(category_count)], axis=1
    )
    observed = _compute_observed_agreement(counts, weights)
    if category_count < 2:
        return Agreement(observed, None, None, None)

    with np.errstate(all="ignore"):  # an undefined coefficient is 0 / 0
        kappa_matrix = _compute_cohen_kappas(ratings, category_count, weights)
        fleiss = _compute_fleiss_kappa(counts, weights)
    kappas = kappa_matrix[np.triu_indices(len(ratings), 1)]
    defined_kappas = kappas[np.isfinite(kappas)].tolist()
    cohen = statistics.fmean(defined_kappas) if defined_kappas else None
    return Agreement(observed, cohen, fleiss, _compute_alpha(counts, weights))


def _encode_ratings(items: Collection[_Ratings]) -> tuple[Indices, int]:
    """Return each rating's category index, with shape (raters, items), and the category count."""
    raters = dict.fromkeys(rater for item in items for rater, _category in item)
    rater_indices = {rater: i for i, rater in enumerate(raters)}
    category_indices: dict[Hashable, int] = {}
    ratings = np.full((len(raters), len(items)), _MISSING_RATING, np.int32)
    for item_index, item in enumerate(items):
        for rater, category in item:
            category_index = category_indices.setdefault(category, len(category_indices))
            ratings[rater_indices[rater], item_index] = category_index
    return ratings, len(category_indices)


def _compute_observed_agreement(counts: Indices, weights: Scores) -> float:
    """Return the fraction of the pairs of ratings of one item that are equal."""
    rater_counts = counts.sum(axis=1)
    equal_pair_counts = (counts * (counts - 1)).sum(axis=1)
    pair_counts = rater_counts * (rater_counts - 1)
    return float((weights @ equal_pair_counts) / (weights @ pair_counts))


def _compute_fleiss_kappa(counts: Indices, weights: Scores) -> float | None:
    """Return Fleiss's κ over the items with the most frequent number of raters, if defined."""
    rater_counts = counts.sum(axis=1)
    frequencies = np.bincount(rater_counts, weights)[rater_counts]
    is_modal = rater_counts == rater_counts[frequencies.argmax()]
    observed = _compute_observed_agreement(counts[is_modal], weights[is_modal])
    totals = weights[is_modal] @ counts[is_modal]  # by category
    expected = np.square(totals / totals.sum()).sum()
    kappa = float((observed - expected) / (1 - expected))
    return kappa if math.isfinite(kappa) else None


def _compute_alpha(counts: Indices, weights: Scores) -> float:
    """Return Krippendorff's α for nominal categories: 1 − observed / expected disagreement.

    The `krippendorff` package would allocate an array of (items, categories, categories).
    """
    rater_counts = counts.sum(axis=1)
    unequal_pair_counts = rater_counts**2 - np.square(counts).sum(axis=1)
    observed = weights @ (unequal_pair_counts / (rater_counts - 1))
    totals = weights @ counts  # by category
    expected = (totals.sum() ** 2 - np.square(totals).sum()) / (totals.sum() - 1)
    return float(1 - observed / expected)


def _compute_cohen_kappas(ratings: Indices, category_count: int, weights: Scores) -> Scores:
    """Return each pair's κ on the items that both rated, with shape (raters, raters).

    Matrix products are much faster than a library call for each pair.
    """
    is_rated = (ratings != _MISSING_RATING).astype(float)
    shared_counts = (weights * is_rated) @ is_rated.T
    equal_counts = np.zeros_like(shared_counts)
    marginal_products = np.zeros_like(shared_counts)
    for category in range(category_count):
        is_category = (ratings == category).astype(float)
        # [i, j]: how often rater i chose this category, among the items that rater j rated
        category_counts = (weights * is_category) @ is_rated.T
        equal_counts += (weights * is_category) @ is_category.T
        marginal_products += category_counts * category_counts.T
    # κ = (observed − expected) / (1 − expected), with both terms multiplied by shared_counts²
    numerators = equal_counts * shared_counts - marginal_products
    kappas: Scores = numerators / (shared_counts**2 - marginal_products)
    return kappas
