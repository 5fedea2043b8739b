"""Finds credentials that are written out in an `http` node."""

from collections.abc import Iterator, Mapping

from plait_engine.document.tree import Keys
from plait_engine.language import sayable
from plait_engine.values import Json
from plait_resources.secrets.references import KEY_LIKE, credentials_in, is_literal

LITERAL_SECRET = sayable(
    "This is a secret, and the file is copied into the record of every run. Write ${secrets.NAME} in "
    "its place, and set NAME in the environment, the project's .env or the OS keyring."
)


def literal_secrets(fields: Mapping[str, Json]) -> Iterator[Keys]:
    for key in ("url", "headers", "query", "body"):
        # Names and values in any mapping are judged as a server's headers are.
        found = credentials_in(
            {"headers": fields.get(key)} if isinstance(fields.get(key), dict) else {"url": fields.get(key)}
        )
        for keys, secret in found:
            if is_literal(secret) and KEY_LIKE.fullmatch(secret):
                yield (key, *keys[1:])
    login = fields.get("basic_auth")
    if isinstance(login, str) and is_literal(login):
        yield ("basic_auth",)
