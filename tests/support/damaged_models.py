"""Damage one file of a model directory at random."""

import copy
import json
import math

import numpy as np
import safetensors.numpy

_JSON_VALUES = (
    *(None, True, 0, -1, 1, 2**31, 10**400, 1e-300, 1e308, math.nan, math.inf),
    *("", "x", "seg", "upos", "hmm", "crf", "word-beam", "gru", "\ud800", "字" * 100),
    *([], [0], ["x"], [[]], {}, {"x": 1}, {"小林": [-5, 2**40]}, {"": [0]}),
)
_DTYPES = (bool, np.int8, np.uint8, np.int32, np.uint32, np.int64, np.float16, np.float64)


def damage_model(directory, generator):
    """Change one file in `directory`, as the `random.Random` `generator` chooses."""
    path = generator.choice(sorted(path for path in directory.rglob("*") if path.is_file()))
    if generator.random() < 0.25:
        _damage_bytes(path, generator)
    elif path.suffix == ".json":
        path.write_text(json.dumps(_damage_json(json.loads(path.read_bytes()), generator)))
    else:
        tensors = safetensors.numpy.load_file(path)
        name = generator.choice(sorted(tensors))
        tensor = tensors.pop(name)
        if generator.random() < 0.95:
            with np.errstate(all="ignore"):
                tensors[name] = np.array(_damage_tensor(tensor.copy(), generator), order="C")
        safetensors.numpy.save_file(tensors, path)


def _damage_bytes(path, generator):
    content = bytearray(path.read_bytes())
    index = generator.randrange(len(content))
    match generator.randrange(4):
        case 0:
            path.unlink()
            return
        case 1:
            del content[index:]
        case 2:
            content[index] ^= 1 << generator.randrange(8)
        case 3:
            content[index : index + 64] = generator.randbytes(len(content[index : index + 64]))
    path.write_bytes(content)


def _damage_json(value, generator):
    if not isinstance(value, dict | list) or not value or generator.random() < 0.1:
        return copy.deepcopy(generator.choice(_JSON_VALUES))
    key = generator.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if generator.random() < 0.15:
        del value[key]
    else:
        value[key] = _damage_json(value[key], generator)
    return value


def _damage_tensor(tensor, generator):
    if not tensor.size:
        return np.ones(3, tensor.dtype)
    index = generator.randrange(tensor.size)
    match generator.randrange(8):
        case 0:
            return tensor.astype(generator.choice(_DTYPES))
        case 1:
            return tensor[: generator.randrange(len(tensor))]
        case 2:
            return np.concatenate([tensor, tensor])
        case 3:
            return generator.choice([tensor[None], tensor.ravel(), tensor.T, tensor.flat[0]])
        case 4:
            tensor.flat[index] = tensor.flat[0]
        case 5:
            tensor[...] = generator.choice(_get_extreme_values(tensor.dtype))
        case _:
            tensor.flat[index] = generator.choice(_get_extreme_values(tensor.dtype))
    return tensor


def _get_extreme_values(dtype):
    if np.issubdtype(dtype, np.floating):
        return [0, -1, 6e4, np.finfo(dtype).max, np.inf, -np.inf, np.nan]
    return [0, 1, 100, np.iinfo(dtype).min, np.iinfo(dtype).max]
