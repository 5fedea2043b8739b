"""Reads the `mcpServers` JSON that servers' READMEs and other programs use, as Plait's own entries."""

import re
import shlex
import sys
from contextlib import suppress

from msgspec import Struct

from plait_engine.errors import Invalid, listed
from plait_engine.language import tr
from plait_engine.values import Json, as_text, from_json

MOST_CHARACTERS = 1_000_000
_STRING = r'("(?:[^"\\\n]|\\.)*+"?)'
_COMMENT = re.compile(_STRING + r"|//.*|/\*[\s\S]*?(?:\*/|\Z)|^[ \t]*```.*", re.MULTILINE)
_LAST_COMMA = re.compile(_STRING + r"|,(?=\s*+(?:[}\]]|\Z))")
_VARIABLE = re.compile(r"\$\{(?:env:|input:)?([\w-]+)(:-[^{}]*)?\}", re.ASCII)
_WRAPPERS = ("mcp", "mcpServers", "servers")
_URL_KEYS = ("url", "serverUrl", "httpUrl", "baseUrl")
_TYPES = {"stdio": "stdio", "sse": "sse", "http": "streamable-http", "streamablehttp": "streamable-http"}


class ServerDraft(Struct, frozen=True):
    """`fields` are those of an entry under `mcp.servers`, with any secrets still written out.

    `notes` say what was changed or left out, for the user to see before it is added.
    """

    name: str
    fields: dict[str, Json]
    notes: list[str] = []

    def __repr__(self) -> str:
        return f"ServerDraft({self.name})"


def read_pasted(text: str) -> list[ServerDraft]:
    """Takes comments, trailing commas, a code fence, and a block without its outer braces."""
    block = _parse(text)
    for key in _WRAPPERS:
        if isinstance(block, dict) and isinstance(block.get(key), dict) and not _is_entry(block[key]):
            block = block[key]
    if _is_entry(block):
        block = {str(block.get("name") or "server"): block}
    entries = block.items() if isinstance(block, dict) else ()
    if not entries or not all(_is_entry(entry) for _, entry in entries):
        example = '{"mcpServers": {"name": {"command": "…", "args": []}}}'
        raise Invalid.because(
            "bad-input", tr("Each server needs a 'command' or a 'url', as in {example}.", example=example)
        )
    return [_draft(name, entry) for name, entry in entries]


def _parse(text: str) -> Json:
    if len(text) > MOST_CHARACTERS:
        raise Invalid.because("too-large", tr("That is over a megabyte. Paste only the servers."))
    for noise in (_COMMENT, _LAST_COMMA):
        text = noise.sub(lambda found: found[1] or "", text.removeprefix("\ufeff")).strip()
    try:
        return from_json(f"{{{text}}}" if text.startswith('"') else text)
    except ValueError as problem:
        message = tr(
            "That is not JSON: {problem}. Copy the whole block, with straight quotes.", problem=problem
        )
        raise Invalid.because("syntax", message) from None


def _is_entry(value: Json) -> bool:
    return isinstance(value, dict) and any(
        isinstance(text := value.get(key), str) and text.strip() for key in ("command", *_URL_KEYS)
    )


def _draft(name: str, entry: dict[str, Json]) -> ServerDraft:
    notes: list[str] = []
    entry = {key: value.strip() if isinstance(value, str) else value for key, value in entry.items()}
    entry.pop("name", None)
    stated = entry.pop("type", None) or entry.pop("transport", None) or entry.pop("transportType", None)
    fields: dict[str, Json] = {"type": _TYPES.get(re.sub(r"[-_ ]", "", str(stated)).lower(), stated)}
    if entry.get("command"):
        fields["type"] = fields["type"] or "stdio"
        keys = ["command", "args", "env"]
        if not entry.get("args") and re.fullmatch(r"[\w.-]+ [^\\]+", str(entry["command"])):
            with suppress(ValueError):  # Some programs take a whole command line here.
                entry["command"], *entry["args"] = shlex.split(entry["command"])
        if entry["command"] == "python" and sys.platform != "win32":
            entry["command"] = "python3"
            notes.append(tr("The command is now python3, since 'python' would be Plait's own interpreter."))
    else:
        entry["url"] = next(filter(None, [entry.pop(key, None) for key in _URL_KEYS]), "")
        keys = ["url", "headers"]
        if not stated:
            fields["type"] = "sse" if re.search(r"/sse/?(?:\?|$)", str(entry["url"])) else "streamable-http"
            notes.append(
                tr(
                    "It states no type, so it has {type}. Change that if it cannot connect.",
                    type=fields["type"],
                )
            )
    for key in keys:
        if value := entry.pop(key, None):
            fields[key] = _texts(value, notes)
    if left := [key for key, value in entry.items() if value]:
        notes.append(tr("Left out, since Plait has no such field: {left}.", left=listed(left)))
    return ServerDraft(name.strip().replace(".", "_"), fields, notes)


def _texts(value: Json, notes: list[str]) -> Json:
    if isinstance(value, dict):
        return {key: _texts(item, notes) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return [_texts(item, notes) for item in value]

    def variable(found: re.Match[str]) -> str:
        if found[1] == "workspaceFolder":
            return "."
        name = found[1].replace("-", "_")
        name = name.upper() if "input:" in found[0] else "HOME" if name == "userHome" else name
        if found[2]:
            notes.append(tr("{name} has lost its default. Set it in the project's .env.", name=name))
        return f"${{{name}}}"

    return _VARIABLE.sub(variable, as_text(value))
