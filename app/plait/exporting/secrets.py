"""Keeps secrets out of an export."""

import os
import re
from pathlib import Path

from plait_engine.document.tree import Document, Keys
from plait_engine.errors import Diagnostic, Failure, Invalid
from plait_engine.language import tr
from plait_engine.values import Json
from plait_resources.secrets.references import (
    KEY_LIKE,
    credentials_in,
    is_credential_name,
    is_literal,
    names_in,
    names_like,
    texts_in,
)
from plait_resources.secrets.scrubber import Scrubber
from plait_resources.secrets.variables import read_dotenv


class Secrets:
    """Those of the project's .env and settings, and whatever has the shape of one."""

    def __init__(self, root: Path, documents: list[Document]) -> None:
        self._known = Scrubber()
        try:
            self._stored = read_dotenv(root)
        except Failure as failure:
            raise Invalid.because("unreadable", str(failure)) from None
        # Under a name that is in use, one service would be sent another's key.
        self._names = {*self._stored, *(name for document in documents for name in names_in(document.text))}
        for name in filter(is_credential_name, self._stored):
            self._learn_variable(name)

    def _learn_variable(self, name: str) -> None:
        for value in filter(None, (self._stored.get(name), os.environ.get(name))):
            self._known.learn(value.strip(), name, credential=True)

    def _new_name(self, wish: str) -> str:
        self._names.add(name := next(name for name in names_like(wish) if name not in self._names))
        return name

    def variables_for(self, keys: Keys, entry: Json) -> dict[Keys, str]:
        """New texts, by their places in a settings entry, with `${NAME}` for each secret written out."""
        if not isinstance(entry, dict):
            return {}
        texts = dict(texts_in(entry))
        changed: dict[Keys, str] = {}
        for place, secret in dict.fromkeys(credentials_in(entry)):
            for name in names_in(secret):
                self._learn_variable(name)
            if is_literal(secret):
                owner = keys[-1] if re.match("[A-Za-z]", str(keys[-1])) else keys[0]
                name = self._new_name(f"{owner}_{place[-1] if isinstance(place[-1], str) else 'token'}")
                self._known.learn(secret, name, credential=True)
                changed[place] = changed.get(place, texts[place]).replace(secret, f"${{{name}}}")
        return changed

    def learn_node(self, data: dict[str, Json]) -> None:
        """Notes the credentials that are written out in a request's or a tool's fields."""
        named = (data.get(key) for key in ("args", "query", "body"))
        entries = (data, *({"headers": fields} for fields in named))
        found = [text for entry in entries for _, text in credentials_in(entry) if KEY_LIKE.fullmatch(text)]
        for secret in filter(is_literal, (*found, str(data.get("basic_auth")).partition(":")[2])):
            self._known.learn(secret, "", credential=True)

    def refuse_any_in(self, name: str, text: str, *, numbered: bool = True) -> None:
        for number, line in enumerate(text.split("\n"), 1):
            shaped = (secret for _, secret in credentials_in({"command": line}))
            if self._known.text(line) != line or any(map(KEY_LIKE.fullmatch, shaped)):
                message = tr(
                    "A secret is written out here, so nothing was exported. Move it to the project's .env."
                )
                place = number if numbered else None
                raise Invalid([Diagnostic(code="literal-secret", file=name, line=place, message=message)])
