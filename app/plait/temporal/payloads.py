"""How values cross Temporal: as JSON, and the large ones by reference."""

from typing import Any

import msgspec
from temporalio import converter
from temporalio.api.common.v1 import Payload

from plait.temporal.store import Store
from plait_engine.hosts.temporal.messages import INLINE_BYTES


class _Json(converter.EncodingPayloadConverter):
    @property
    def encoding(self) -> str:
        return "json/plain"

    def to_payload(self, value: Any) -> Payload:
        return Payload(metadata={"encoding": b"json/plain"}, data=msgspec.json.encode(value))

    def from_payload(self, payload: Payload, type_hint: type | None = None) -> Any:
        return msgspec.json.decode(payload.data, type=type_hint or Any)


class _Payloads(converter.CompositePayloadConverter):
    def __init__(self) -> None:
        super().__init__(
            converter.BinaryNullPayloadConverter(),
            converter.BinaryPlainPayloadConverter(),
            converter.JSONProtoPayloadConverter(),
            _Json(),
        )


def data_converter(store: str) -> converter.DataConverter:
    storage = converter.ExternalStorage([Store(store)], payload_size_threshold=INLINE_BYTES)
    return converter.DataConverter(payload_converter_class=_Payloads, external_storage=storage)
