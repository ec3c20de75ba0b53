"""The checkpoint file, from which an interrupted training run resumes.

It is a safetensors file. Each tensor is named GROUP/NAME, where NAME is a parameter's stored name.
"""

import json
from dataclasses import dataclass, field
from pathlib import Path

import safetensors.torch
from torch import Tensor

from seqcore.errors import InputError
from seqcore.i18n import _
from seqcore.neural.tensor_names import to_parameter_name, to_stored_name
from seqcore.runtime.atomic_write import open_atomic

# Existing checkpoints depend on these values. Any other group is a key of the optimizer's state.
_CURRENT_GROUP = "now"
_BEST_GROUP = "best"
_FINGERPRINT_KEY = "identity"
_CURVES_KEY = "curves"

_HEADER_START = 8  # a safetensors file starts with the length of its JSON header, in these bytes


@dataclass(kw_only=True)
class Checkpoint:
    """The state of training after an epoch. Tensors are keyed by parameter name."""

    curves: dict[str, list[float]]
    parameters: dict[str, Tensor] = field(default_factory=dict)
    best_parameters: dict[str, Tensor] = field(default_factory=dict)
    optimizer_states: dict[str, dict[str, Tensor]] = field(default_factory=dict)


def write_checkpoint(path: Path, checkpoint: Checkpoint, fingerprint: str) -> None:
    """Replace `path` with `checkpoint`. `fingerprint` identifies the data and the settings."""
    tensors = {}
    for name, tensor in checkpoint.parameters.items():
        tensors[f"{_CURRENT_GROUP}/{to_stored_name(name)}"] = tensor
    for name, tensor in checkpoint.best_parameters.items():
        tensors[f"{_BEST_GROUP}/{to_stored_name(name)}"] = tensor
    for name, state in checkpoint.optimizer_states.items():
        for group, tensor in state.items():
            tensors[f"{group}/{to_stored_name(name)}"] = tensor
    header = {_FINGERPRINT_KEY: fingerprint, _CURVES_KEY: json.dumps(checkpoint.curves)}
    with open_atomic(path) as file:
        file.write(safetensors.torch.save(tensors, header))


def read_checkpoint(path: Path, expected_fingerprint: str) -> Checkpoint:
    """Return the checkpoint in `path`. Raise `InputError` unless it has `expected_fingerprint`."""
    tensors, header = _read_file(path)
    if header.get(_FINGERPRINT_KEY) != expected_fingerprint:
        raise InputError(
            _(
                "{path}: not a checkpoint of this data and these settings;"
                " delete it to train from the start",
                path=path,
            )
        )
    checkpoint = Checkpoint(curves=json.loads(header[_CURVES_KEY]))
    for key, tensor in tensors.items():
        group, stored_name = key.split("/", maxsplit=1)
        name = to_parameter_name(stored_name)
        if group == _CURRENT_GROUP:
            checkpoint.parameters[name] = tensor
        elif group == _BEST_GROUP:
            checkpoint.best_parameters[name] = tensor
        else:
            checkpoint.optimizer_states.setdefault(name, {})[group] = tensor
    return checkpoint


def _read_file(path: Path) -> tuple[dict[str, Tensor], dict[str, str]]:
    """Return the tensors and the text fields in `path`, or none if it is no safetensors file."""
    content = path.read_bytes()  # `safe_open` rejects a path that is not UTF-8
    try:
        tensors = safetensors.torch.load(content)
    except safetensors.SafetensorError:
        return {}, {}
    header_end = _HEADER_START + int.from_bytes(content[:_HEADER_START], "little")
    return tensors, json.loads(content[_HEADER_START:header_end]).get("__metadata__", {})
