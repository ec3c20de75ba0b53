"""Type aliases for the arrays that kernels take. Shapes are documented where they are used."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Scores = NDArray[np.float64]
type Weights = NDArray[np.float32]
type Indices = NDArray[np.int32]
type Offsets = NDArray[np.int64]  # sentence s is positions offsets[s] to offsets[s + 1]
type Codes = NDArray[np.uint32]  # code points, attribute values and feature keys
type Slots = NDArray[np.int64]  # the slots of a hash table
type Bytes = NDArray[np.uint8]
type Mask = NDArray[np.bool_]
type Tensors = dict[str, NDArray[Any]]  # a model's arrays, by their stored names
