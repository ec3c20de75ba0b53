"""The matrix product under the compiled LSTM, whose intrinsics check no array bounds."""

import numpy as np
import pytest

from seqcore.neural.lstm_kernels import TILE_SIZE, multiply_matrices


def compute_product(vectors, weights):
    """Return `vectors` @ `weights`, and check that the kernel writes to no other row."""
    padded_results = np.full((len(vectors) + 2, weights.shape[1]), np.nan, np.float32)
    multiply_matrices(vectors, weights, padded_results[1:-1])
    assert np.isnan(padded_results[[0, -1]]).all()
    return padded_results[1:-1]


@pytest.mark.parametrize("vector_count", [1, 5, 6, 7, 2 * TILE_SIZE + 11])
def test_a_product_equals_numpys_and_does_not_depend_on_the_other_vectors(vector_count):
    rng = np.random.default_rng(0)
    vectors = rng.standard_normal((vector_count, 24), np.float32)
    weights = rng.standard_normal((24, 96), np.float32)
    product = compute_product(vectors, weights)
    np.testing.assert_allclose(product, vectors @ weights, atol=1e-5)
    separate_products = [compute_product(vector[None], weights)[0] for vector in vectors]
    np.testing.assert_array_equal(product, separate_products)
