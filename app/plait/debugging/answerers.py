"""Names whatever would answer a step, so that a re-run can tell when the same request goes elsewhere."""

import time
from collections.abc import Callable
from contextlib import suppress
from hashlib import file_digest
from pathlib import Path

from plait_engine.debugging.record import digest
from plait_engine.values import Json
from plait_resources.knowledge.entries import TOOL_GROUP, Knowledge
from plait_resources.settings import Settings

_PROVIDER = {"api", "base_url", "replies", "structured_output"}
# Each scan's digest, and until when it stands.
_SCANS: dict[tuple[Path, str], tuple[str, float]] = {}


def _scanned(root: Path, subject: str, scan: Callable[[], object]) -> str:
    """A digest of what a scan finds. As in a search, looking takes at most a fiftieth of the time."""
    key, began = (root, subject), time.monotonic()
    if key not in _SCANS or _SCANS[key][1] <= began:
        found = digest(scan())
        spent = time.monotonic() - began
        _SCANS[key] = found, began + 50 * spent * (spent > 0.005)
    return _SCANS[key][0]


def _documents(root: Path, entry: Knowledge) -> str:
    """Changes with a base's files."""
    from plait_resources.knowledge.sources import files_of

    def stamps() -> object:
        return {name: file.stamp for name, file in files_of(root, entry).items()}

    return _scanned(root, repr((entry.sources, entry.exclude)), stamps)


def _skills(root: Path) -> str:
    """Changes with the library's files, which local matching reads as they are today."""
    from plait_resources.skills.catalog import skill_files

    def stamps() -> object:
        found = {}
        for name in skill_files(root):
            with suppress(OSError):
                status = (root / name).stat()
                found[name] = status.st_mtime_ns, status.st_size
        return found

    return _scanned(root, "skills", stamps)


class Answerers:
    """Settings count as they are written, so no secret's value is ever read here."""

    def __init__(self, root: Path, settings: dict[str, Settings]) -> None:
        self._root, self._settings = root, settings
        self._known: dict[tuple[object, ...], str] = {}
        self._contents: dict[tuple[Path, int, int], str] = {}

    def of(self, file: str, kind: str, request: Json) -> str:
        if kind == "tool":
            return self._server(file, request["tool"]) if "." in request["tool"] else ""
        if kind == "model":
            model = self._model(file, request["model"], request.get("provider"))
            images = [self._content(name) for turn in request["messages"] for name in turn.get("images", ())]
            return digest((model, images)) if images else model
        if kind == "tools":
            return digest([self._server(file, tool) for tool in request["tools"]])
        if kind == "retrieve":
            return self._server(file, f"{TOOL_GROUP}.{request['knowledge']}")
        if kind == "skill_file":
            return self._content(f"{request['folder']}/{request['path']}")
        if kind == "route":
            return digest(
                (self._settings[file].skills.embedding, request.get("skills") and _skills(self._root))
            )
        return self._content(request["file"]) if kind == "code" and "file" in request else ""

    def _server(self, file: str, tool: str) -> str:
        """Or the knowledge base, for a tool that searches one."""
        if (file, tool) not in self._known:
            settings, (group, _, name) = self._settings[file], tool.partition(".")
            entry = settings.mcp.servers.get(group) or (
                settings.knowledge.get(name) if group == TOOL_GROUP else None
            )
            written = entry and entry.model_dump(exclude={"connect_timeout"}, exclude_defaults=True)
            if isinstance(entry, Knowledge):
                written = {"entry": written, "documents": _documents(self._root, entry)}
            self._known[file, tool] = digest(written) if written else ""
        return self._known[file, tool]

    def _model(self, file: str, name: str, provider: str | None) -> str:
        if (file, name, provider) not in self._known:
            settings = self._settings[file]
            models = [] if provider else [settings.models[one] for one in settings.with_fallbacks(name)]
            providers = [
                settings.provider(one) for one in ([provider] if provider else (m.provider for m in models))
            ]
            self._known[file, name, provider] = digest(
                (
                    [(model.provider, model.model, model.parameters) for model in models],
                    [one.model_dump(include=_PROVIDER, exclude_defaults=True) for one in providers],
                    [self._content(one.replies) for one in providers if isinstance(one.replies, str)],
                )
            )
        return self._known[file, name, provider]

    def _content(self, name: str) -> str:
        """Empty for an address, or for anything else that is no file in the project."""
        try:
            path = (self._root / name).resolve() if ":" not in name[2:8] else self._root
            if not (path.is_relative_to(self._root) and path.is_file()):
                return ""
            status = path.stat()
            version = path, status.st_mtime_ns, status.st_size
            if version not in self._contents:
                with path.open("rb") as stream:
                    self._contents[version] = file_digest(stream, "sha256").hexdigest()[:32]
        except (OSError, ValueError):
            return ""
        return self._contents[version]
