"""Puts msgspec's schemas into FastAPI's OpenAPI document."""

from typing import Any

import msgspec
from msgspec import Struct

from plait.results import Result
from plait.server.tokens import Role, source_of
from plait_engine.errors import Diagnostic
from plait_engine.values import Json

_REFERENCE = "#/components/schemas/{name}"
_PURPOSES: dict[Role, str] = {"caller": "Starts and follows runs.", "approver": "Decides approvals."}


class Refusal(Struct):
    """Why a request was refused. Nothing was run or changed."""

    diagnostics: list[Diagnostic]


class Described:
    """Calling it gives a route's options. It keeps the schemas that those refer to."""

    def __init__(self) -> None:
        self._schemas: dict[str, Json] = {}

    def __call__(self, gives: Any, takes: Any, *roles: Role) -> dict[str, Any]:
        """A route that `gives` None is a stream of events."""
        refused = {"description": "Refused", "content": self._json(Refusal)}
        responses: dict[int | str, Json] = {"4XX": refused, 503: refused}
        if gives is None:
            responses[200] = {"content": {"text/event-stream": {}}}
            responses[204] = {"description": "The run has ended, and the client has had every event."}
        else:
            responses[200] = {"content": self._json(gives)}
        if isinstance(gives, type) and issubclass(gives, Result):
            responses[202] = {"description": "The run is still going on.", "content": self._json(gives)}
        extra: dict[str, Json] = {"security": [{role: []} for role in roles]}
        if takes:
            is_needed = any(field.required for field in msgspec.structs.fields(takes))
            extra["requestBody"] = {"required": is_needed, "content": self._json(takes)}
        return {"responses": responses, "openapi_extra": extra}

    def complete(self, document: dict[str, Json]) -> None:
        schemes = {
            role: {
                "type": "http",
                "scheme": "bearer",
                "description": f"{purpose} It is in {source_of(role)}.",
            }
            for role, purpose in _PURPOSES.items()
        }
        document["components"] = {"schemas": self._schemas, "securitySchemes": schemes}

    def _json(self, shape: Any) -> Json:
        (schema,), parts = msgspec.json.schema_components([shape], ref_template=_REFERENCE)
        self._schemas |= parts
        return {"application/json": {"schema": schema}}
