"""A trained linear layer that multiplies in 8-bit integers, which is twice as fast as float32.

`torch.ao.quantization` is deprecated, and gives a whole batch one scale, so that a sentence's
result depends on the other sentences. This layer scales each input vector separately.
"""

import functools
from collections.abc import Callable
from contextlib import ExitStack
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn

from seqcore.runtime.arrays import Bytes, Weights
from seqcore.runtime.jit import fast_math, kernel

_MAX_INPUT_CODE = 255
# AVX2 adds two products in 16 bits, and saturates. With 7-bit weights, that sum always fits.
_MAX_WEIGHT_CODE = 63
_MIN_SCALE = np.float32(1e-30)  # of a vector whose values are all equal

# Arguments of oneDNN's operators, which take longer to parse keywords.
_UNSCALED = (1.0, 0)  # a scale and a zero point
_UNIT_SCALE = torch.ones(1)
_NO_ZERO_POINT = torch.zeros(1, dtype=torch.long)
_GEOMETRY = ((1, 1), (0, 0), (1, 1), 1)  # stride, padding, dilation and group count
_NO_ACTIVATION = ("none", (), "")  # its name, parameters and algorithm


@functools.cache
def is_int8_supported() -> bool:
    """Return whether this processor and this build of torch multiply 8-bit integers quickly."""
    if not torch.backends.cpu.get_cpu_capability().startswith("AVX"):
        return False
    size = 64
    weight_codes = torch.full((size, size), _MAX_WEIGHT_CODE, dtype=torch.int8)
    input_codes = np.full((size, size), _MAX_INPUT_CODE, np.uint8)
    try:
        products = _multiply_codes(input_codes, _pack_weights(weight_codes))
    except AttributeError, RuntimeError:  # torch has no oneDNN, or its operators have changed
        return False
    return bool(np.all(products == size * _MAX_WEIGHT_CODE * _MAX_INPUT_CODE))


@torch.no_grad()
def quantize_layers(
    module: nn.Module, run_sample: Callable[[], object]
) -> dict[nn.Module, Int8Linear]:
    """Return the replacement for each linear layer of `module` that `run_sample` calls.

    The result is empty unless `is_int8_supported`.
    """
    if not is_int8_supported():
        return {}
    feature_scales = {}

    def record_scales(layer: nn.Module, arguments: tuple[Tensor, ...]) -> None:
        feature_scales[layer] = _compute_feature_scales(arguments[0])

    with ExitStack() as hooks:
        for layer in module.modules():
            if type(layer) is nn.Linear:
                hooks.enter_context(layer.register_forward_pre_hook(record_scales))
        run_sample()
    return {
        layer: Int8Linear(cast("nn.Linear", layer), scales)
        for layer, scales in feature_scales.items()
    }


def _compute_feature_scales(inputs: Tensor) -> Tensor:
    """Return a divisor for each feature of the sample `inputs`, which shrinks the outliers.

    A transformer has a few features that are always large, and leave few codes for the others.
    """
    magnitudes = inputs.reshape(-1, inputs.shape[-1]).square().mean(dim=0).sqrt()
    ratios = (magnitudes / magnitudes.mean()).nan_to_num().clamp(min=1)
    # The root divides the excess between the inputs and the weights. As a power of two, a scale
    # does not depend on how this processor rounded `inputs`.
    return ratios.sqrt().log2().round().exp2()


class Int8Linear(nn.Module):
    """Approximates `linear`, which must be on the CPU. It requires `is_int8_supported`.

    Before rounding, the inputs are divided by `feature_scales`, and the weights are multiplied.
    """

    def __init__(self, linear: nn.Linear, feature_scales: Tensor) -> None:
        super().__init__()
        # Some encoders read the type or the shape of a layer's weights.
        self.weight = linear.weight
        self.bias = linear.bias
        weight = linear.weight.detach() * feature_scales
        scales = (weight.abs().amax(dim=1) / _MAX_WEIGHT_CODE).clamp(min=float(_MIN_SCALE))
        codes = weight.div_(scales[:, None]).round_()
        self._feature_factors = feature_scales.reciprocal().numpy()
        self._packed_codes = _pack_weights(codes.to(torch.int8))
        self._code_sums = codes.sum(dim=1).numpy()
        self._scales = scales.numpy()
        bias = torch.zeros_like(scales) if linear.bias is None else linear.bias.detach()
        self._bias = bias.numpy()

    def forward(self, inputs: Tensor) -> Tensor:
        """Return the layer's output for each vector along the last dimension of `inputs`."""
        vectors = np.ascontiguousarray(inputs.numpy()).reshape(-1, len(self._feature_factors))
        codes, minima, input_scales = _quantize_vectors(vectors, self._feature_factors)
        outputs = _multiply_codes(codes, self._packed_codes)
        _rescale_products(outputs, minima, input_scales, self._code_sums, self._scales, self._bias)
        return torch.from_numpy(outputs.reshape(*inputs.shape[:-1], -1))


def _pack_weights(weight_codes: Tensor) -> Tensor:
    """Return the (outputs, inputs) int8 `weight_codes` in oneDNN's layout for a convolution."""
    filters = weight_codes.contiguous()[:, :, None, None]
    packed_codes: Tensor = torch.ops.onednn.qconv_prepack(
        filters, _UNIT_SCALE, *_UNSCALED, *_GEOMETRY
    )
    return packed_codes


def _multiply_codes(input_codes: Bytes, packed_codes: Tensor) -> Weights:
    """Return the (vectors, outputs) integer products of `input_codes` and `packed_codes`."""
    # The product is a 1×1 convolution over an image with a pixel for each vector. oneDNN's matrix
    # product would copy the weights in each call on AVX2, which slows a single sentence.
    image = torch.from_numpy(input_codes[None, None].transpose(0, 3, 1, 2))
    weights = (packed_codes, _UNIT_SCALE, _NO_ZERO_POINT, None)  # None is the bias
    products: Tensor = torch.ops.onednn.qconv_pointwise.default(
        image, *_UNSCALED, *weights, *_GEOMETRY, *_UNSCALED, torch.float32, *_NO_ACTIVATION
    )
    return products.numpy()[0, :, 0].T


@fast_math
def _find_range(vector: Weights, factors: Weights) -> tuple[np.float32, np.float32]:
    """Return the minimum and the maximum of `vector` ⊙ `factors`."""
    minimum = vector[0] * factors[0]
    maximum = minimum
    for j in range(len(vector)):
        value = vector[j] * factors[j]
        minimum = min(minimum, value)
        maximum = max(maximum, value)
    return minimum, maximum


@kernel
def _quantize_vectors(vectors: Weights, factors: Weights) -> tuple[Bytes, Weights, Weights]:
    """Return codes, minima and scales, so that `vectors` ⊙ `factors` ≈ min + scale · code."""
    codes = np.empty(vectors.shape, np.uint8)
    minima = np.empty(len(vectors), np.float32)
    scales = np.empty_like(minima)
    for i in range(len(vectors)):
        minimum, maximum = _find_range(vectors[i], factors)
        minima[i] = minimum
        scales[i] = max((maximum - minimum) / _MAX_INPUT_CODE, _MIN_SCALE)
        inverse_scale = np.float32(1 / scales[i])
        for j in range(len(factors)):
            codes[i, j] = np.int32(np.rint((vectors[i, j] * factors[j] - minimum) * inverse_scale))
    return codes, minima, scales


@kernel
def _rescale_products(
    products: Weights,
    input_minima: Weights,
    input_scales: Weights,
    weight_code_sums: Weights,
    weight_scales: Weights,
    bias: Weights,
) -> None:
    """Replace the (vectors, outputs) integer `products` with the layer's outputs."""
    for i in range(len(products)):
        minimum = input_minima[i]
        scale = input_scales[i]
        for j in range(len(bias)):
            total = scale * products[i, j] + minimum * weight_code_sums[j]
            products[i, j] = total * weight_scales[j] + bias[j]
