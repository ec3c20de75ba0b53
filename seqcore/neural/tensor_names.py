"""The names under which the network's parameters are stored, in models and in checkpoints."""

from collections.abc import Mapping

# Each attribute path in `Network`, with its stored name. Whatever follows the path in a
# parameter's name comes from torch or Hugging Face, and is stored unchanged. Existing files depend
# on the values, so rename only the keys.
_STORED_PREFIXES = frozendict(
    {
        "transformer.encoder": "transformer.encoder",
        "embeddings": "embeddings",
        "id_counts": "counts",
        "pretrained_embedding": "vectors",
        "char_encoder.embedding": "spelling.embedding",
        "char_encoder.convolution": "spelling.filters",
        "char_encoder.recurrent.cells": "spelling.reader.cells",
        "encoder.cells": "encoder.cells",
        "encoder.convolutions": "encoder.layers",
        "meta_network.char_encoder.embedding": "meta.spelling.embedding",
        "meta_network.char_encoder.recurrent.cells": "meta.spelling.reader.cells",
        "meta_network.char_encoder.projection": "meta.spelling.merge",
        "meta_network.auxiliary_heads": "meta.guessers",
        "meta_network.encoder.cells": "meta.encoder.cells",
        "meta_network.encoder.convolutions": "meta.encoder.layers",
        "emission_head": "emit",
        "pair_head": "pair",
        "frequency_head": "frequency",
        "transitions": "links",
    }
)
_ATTRIBUTE_PREFIXES = frozendict({stored: path for path, stored in _STORED_PREFIXES.items()})


def to_stored_name(parameter_name: str) -> str:
    """Return the stored name of `parameter_name`, or raise `KeyError` if none is declared.

    >>> to_stored_name("emission_head.weight")
    'emit.weight'
    """
    return _replace_prefix(parameter_name, _STORED_PREFIXES)


def to_parameter_name(stored_name: str) -> str:
    """Return the name in `Network.state_dict` of `stored_name`, or raise `KeyError`."""
    return _replace_prefix(stored_name, _ATTRIBUTE_PREFIXES)


def _replace_prefix(name: str, replacements: Mapping[str, str]) -> str:
    for prefix, replacement in replacements.items():
        if name == prefix or name.startswith(f"{prefix}."):
            return replacement + name.removeprefix(prefix)
    raise KeyError(name)
