"""Declare and validate hyperparameters. The docs and the command line call them settings.

They are plain dataclasses. Pydantic is imported only to validate a user's values, so that it adds
nothing to the time that loading a model takes.
"""

import dataclasses
from collections.abc import Mapping
from typing import Any, Self, get_args

lazy import pydantic

from seqcore.errors import InputError
from seqcore.i18n import _
from seqcore.models.metadata import ModelMetadata

type Settings = dict[str, float | str]


def declare_setting[T](
    default: T,
    description: str,
    *,
    bounds: tuple[float, float] | None = None,
    name: str | None = None,
) -> T:
    """Return the dataclass field of one hyperparameter.

    `bounds` has the minimum and the maximum of a number. `name` is the name that users type and
    that model.json stores, if it differs from the attribute's name.
    """
    # Pydantic reads these keys as arguments of its own `Field`.
    constraints: dict[str, Any] = {"description": description, "alias": name}
    if bounds:
        constraints["ge"], constraints["le"] = bounds
    return dataclasses.field(default=default, metadata=constraints)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Hyperparameters:
    """The base of each algorithm's hyperparameters, whose fields come from `declare_setting`."""

    @classmethod
    def get_fields(cls) -> dict[str, dataclasses.Field[Any]]:
        """Return the fields by setting name."""
        return {field.metadata["alias"] or field.name: field for field in dataclasses.fields(cls)}

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Self:
        """Return the hyperparameters in a model's validated `settings`. Other keys are ignored."""
        fields = cls.get_fields()
        return cls(**{fields[name].name: settings[name] for name in fields if name in settings})

    @classmethod
    def check_settings(cls, settings: Mapping[str, Any]) -> None:
        """Raise `InputError` if a value in a model's stored `settings` is invalid."""
        for name, field in cls.get_fields().items():
            if name in settings and not _is_valid_value(field, settings[name]):
                raise InputError(_describe_invalid_value(name, field, settings[name]))

    def to_settings(self) -> Settings:
        """Return the values by setting name."""
        return {name: getattr(self, field.name) for name, field in self.get_fields().items()}

    def adapt_defaults(self, metadata: ModelMetadata) -> Self:
        """Return these defaults, adjusted to the task and the kind of text in `metadata`."""
        return self

    def apply_overrides(self, overrides: Mapping[str, object]) -> Self:
        """Return a copy with a user's `overrides`. An invalid one raises `InputError`."""
        fields = self.get_fields()
        settings = self.to_settings()
        for typed_name, value in overrides.items():
            name = typed_name.lower().replace("-", "_")
            if name not in fields:
                message = _("unknown setting {name!r}: expected {choices}")
                raise InputError(message.format(name=typed_name, choices=", ".join(fields)))
            has_choices = bool(get_args(fields[name].type))
            settings[name] = str(value).lower() if has_choices else str(value)
        try:
            return pydantic.TypeAdapter(type(self)).validate_python(settings)
        except pydantic.ValidationError as error:
            name = str(error.errors()[0]["loc"][0])
            raise InputError(_describe_invalid_value(name, fields[name], settings[name])) from None


def _is_valid_value(field: dataclasses.Field[Any], value: Any) -> bool:
    choices = get_args(field.type)
    if choices:
        return value in choices
    if field.type is str:
        return isinstance(value, str)
    number_types = (int,) if field.type is int else (int, float)
    return type(value) in number_types and field.metadata["ge"] <= value <= field.metadata["le"]


def _describe_invalid_value(name: str, field: dataclasses.Field[Any], value: object) -> str:
    choices = get_args(field.type)
    if choices:
        message = _("expected {name} to be one of {choices}, got {value!r}")
        return message.format(name=name, choices=", ".join(choices), value=value)
    if field.type is str:
        return _("expected {name} to be text, got {value!r}", name=name, value=value)
    if field.type is int:
        message = _("expected {name} to be an integer from {minimum} to {maximum}, got {value!r}")
    else:
        message = _("expected {name} to be a number from {minimum} to {maximum}, got {value!r}")
    bounds = {"minimum": field.metadata["ge"], "maximum": field.metadata["le"]}
    return message.format(name=name, value=value, **bounds)
