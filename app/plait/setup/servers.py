"""Adds MCP servers to plait.yaml, with their secrets kept out of it, and removes them."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from plait.folders import SETTINGS_FILE
from plait.setup.keys import Stored, place_of, store_key
from plait.setup.pasted import ServerDraft
from plait.setup.settings_file import save_settings, settings_document
from plait_engine.document.edits import Delete, Set, edit
from plait_engine.document.tree import Document
from plait_engine.errors import Diagnostic, Invalid
from plait_engine.language import tr
from plait_engine.values import Json, adopt, to_json
from plait_resources.secrets.references import credentials_in, is_literal, names_in, names_like, texts_in
from plait_resources.settings import read_settings

SERVERS = ("mcp", "servers")
# What a README has where the reader's own key should go. One in Chinese says so in Chinese.
_BLANK = re.compile(
    r"<.*>|\[.*\]|(?:^|.*[-_ ])your[-_ ].*|my[-_ ]\D*|.*(?:[-_ ]here|xxxx|\*{3}|\.{3}|…)|.*[\u4e00-\u9fff].*",
    re.IGNORECASE,
)
# A name made of these alone could be any service's.
_COMMON = re.compile(
    r"(?:_|mcp|api|app|access|auth|bearer|client|personal|private|db|key|token|secret|password)*",
    re.IGNORECASE,
)


class Added(Struct, frozen=True):
    """`stored` says where each secret went. `missing` names the variables that are still to be set."""

    stored: dict[str, Stored]
    missing: list[str]


def add_servers(
    root: Path,
    drafts: Sequence[ServerDraft],
    place: Literal["keyring", ".env"] | None = None,
    *,
    replace: bool = False,
) -> Added:
    """Writes them into plait.yaml, with their secrets stored as variables. Blocks, so use a thread.

    If one of them is faulty, nothing is changed.
    """
    document = settings_document(root)
    secrets: dict[str, str] = {}
    used: list[str] = []
    for draft in drafts:
        if not draft.name.strip():
            raise Invalid.because(
                "missing-field", tr("Give the server a name. Its tools are called as name.tool.")
            )
        old = document.get((*SERVERS, draft.name))
        if old is not None and not replace:
            message = tr(
                "There is a server named '{name}' already. Choose another name, or replace it.",
                name=draft.name,
            )
            raise Invalid.because("duplicate-id", message, SETTINGS_FILE)
        fields = _with_variables(root, draft, _variables_in(old), names_in(document.text), secrets)
        document = edit(document, Set((*SERVERS, draft.name), fields))
        _refuse_faults(draft.name, fields)
        used += _variables_in(fields)
    stored = {
        name: store_key(root, name, key, place) for name, key in secrets.items() if not _BLANK.fullmatch(key)
    }
    save_settings(root, document)
    return Added(stored, [name for name in dict.fromkeys(used) if place_of(name, root) is None])


def remove_server(root: Path, name: str) -> None:
    """Its variables stay, since others may use them. Blocks."""
    document = settings_document(root)
    if isinstance(servers := document.get(SERVERS), dict) and name in servers:
        save_settings(root, edit(document, Delete((*SERVERS, name))))


def _variables_in(entry: Json) -> list[str]:
    return [name for _, text in texts_in(entry) for name in names_in(text)] if isinstance(entry, dict) else []


def _with_variables(
    root: Path, draft: ServerDraft, own: Collection[str], named: Collection[str], secrets: dict[str, str]
) -> Json:
    """The keyring serves every project, so a secret takes no name that is in use, unless it is its `own`.

    A blank may take one that names its service, such as GITHUB_TOKEN, and so use the key that is there.
    """
    fields = adopt({key: value for key, value in draft.fields.items() if value not in ("", None, [], {})})
    for keys, secret in dict.fromkeys(credentials_in(fields)):
        holder, key = (fields[keys[0]], keys[1]) if len(keys) > 1 else (fields, keys[0])
        if not is_literal(secret) or secret not in holder[key]:
            continue
        purpose = key if isinstance(key, str) and key.lower() not in ("url", "authorization") else "token"
        is_telling = keys[0] == "env" and "_" in purpose and not _COMMON.fullmatch(purpose)
        service = draft.name if re.match("[A-Za-z]", draft.name) else "mcp"
        may_share = is_telling and _BLANK.fullmatch(secret)
        name = next(
            name
            for name in names_like(purpose if is_telling else f"{service}_{purpose}")
            if name not in secrets
            and (may_share or name in own or not (name in named or place_of(name, root)))
        )
        secrets[name] = secret
        holder[key] = _with_variable(holder[key], secret, name)
    return fields


def _with_variable(text: str, secret: str, name: str) -> str:
    """A short password may also be the name of the user or the database."""
    surroundings = ((":", "@"), ("=", ""), ("", ""))
    before, after = next(pair for pair in surroundings if secret.join(pair) in text)
    return f"{before}${{{name}}}{after}".join(text.rsplit(before + secret + after, 1))


def _refuse_faults(name: str, fields: Json) -> None:
    """Faults elsewhere in the file are left for their turn."""
    problems: list[Diagnostic] = []
    read_settings(Document(to_json({"mcp": {"servers": {name: fields}}}), SETTINGS_FILE), None, problems)
    if problems:
        raise Invalid(Diagnostic(code=found.code, message=f"{name}: {found.message}") for found in problems)
