"""Prints the JSON schema of the API, from which `npm run types` generates TypeScript types."""

import json
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode, models_json_schema

from seqlab.server.editor_api import HANDLERS
from seqlab.server.editor_api.handler import get_request_type, get_response_type
from seqlab.server.editor_api.responses import ErrorResponse

type Schema = dict[str, Any]


class _SchemaGenerator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        # json-schema-to-typescript would declare a type alias for every field that has a title.
        return False


def build_schema() -> Schema:
    """Return the schema of an object with the request and the response type of every action."""
    # An action has the same types in every mode.
    methods = {
        action: method
        for handler in HANDLERS.values()
        for action, method in handler.ACTIONS.items()
    }
    models: list[tuple[type[BaseModel], JsonSchemaMode]] = [(ErrorResponse, "serialization")]
    for method in methods.values():
        models.append((get_request_type(method), "validation"))
        models.append((get_response_type(method), "serialization"))
    references, definitions = models_json_schema(models, schema_generator=_SchemaGenerator)

    actions = {
        action: _build_object_schema(
            request=references[get_request_type(method), "validation"],
            response=references[get_response_type(method), "serialization"],
        )
        for action, method in methods.items()
    }
    return {"title": "Actions"} | _build_object_schema(**actions) | definitions


def _build_object_schema(**properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties)}


if __name__ == "__main__":
    print(json.dumps(build_schema()))
