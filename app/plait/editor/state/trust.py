"""What running a project's workflow would start or contact, which its user must first agree to."""

import hashlib
import os
import re
import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from plait.checking import Checked, check, connections_of, connections_of_skills, project_settings
from plait.editor.state.preferences import preferences
from plait.folders import name_in, workflow_files
from plait_engine.planning import Plan
from plait_engine.planning.offering import plans_under
from plait_engine.validation import Section
from plait_engine.values import Json, to_json
from plait_nodes.code import Code
from plait_nodes.http import Http
from plait_resources.otlp import Otlp
from plait_resources.secrets.references import names_in
from plait_resources.settings import Settings, read_settings
from plait_resources.tools.names import built_ins

_SENT = {"command", "args", "env", "url", "base_url", "api_key", "headers"}
_SENT |= {"auth", "scopes", "issuer", "client_id", "client_secret", "private_key", "redirect_uri"}
_SENT |= {"uri", "options"}
_OTLP_HEADERS = ("OTEL_EXPORTER_OTLP_HEADERS", "OTEL_EXPORTER_OTLP_TRACES_HEADERS")
_TYPED: set[str] = set()


class Permission(NamedTuple):
    """`digest` changes with the command, the address, or anything that is sent to either."""

    words: str
    digest: str


def _for(words: str, *essence: Json) -> Permission:
    return Permission(words, hashlib.sha256(to_json(essence).encode()).hexdigest())


def _permission(words: str, entry: Section) -> Permission:
    written = entry.model_dump_json(include=_SENT)
    secrets = f", with {', '.join(names)}" if (names := list(dict.fromkeys(names_in(written)))) else ""
    return _for(words + secrets, written)


def for_server(settings: Settings, name: str) -> Permission:
    server = settings.mcp.servers[name]
    if server.command:
        settings_made = f" (setting {', '.join(server.env)})" if server.env else ""
        return _permission(f"start {shlex.join([server.command, *server.args])}{settings_made}", server)
    issuer = f" and {server.issuer}" if server.issuer else ""
    return _permission(f"connect to {server.url}{issuer}", server)


def for_provider(settings: Settings, name: str) -> Permission:
    provider = settings.provider(name)
    return _permission(f"send prompts to {provider.base_url}", provider)


def for_base(root: Path, settings: Settings, name: str) -> Iterator[Permission]:
    base = settings.knowledge[name]
    for path in (path.resolve() for path in base.paths(root)):
        if not path.is_relative_to(root):
            yield _for(f"read the documents in {path}", "documents", str(path))
    if not isinstance(base.embedding, str):
        provider = settings.provider(base.embedding.provider)
        asked = _permission(f"send the documents of '{name}' to {provider.base_url}", provider)
        yield _for(asked.words, asked.digest, base.sources)
    if base.uri or base.store != "lancedb":
        asked = _permission(f"keep the documents of '{name}' in {base.store} at {base.uri}", base)
        yield _for(asked.words, asked.digest, base.store, base.sources)
    if (server := base.tool.partition(".")[0]) in settings.mcp.servers:
        yield for_server(settings, server)


def _for_code(node: Code, file: str) -> Permission:
    """Inline code is asked about again when it changes. A file, like a server's program, goes by its name."""
    subject = f"the Python file {node.file}" if node.file else f"the Python code of '{node.id}' in {file}"
    interpreter = f" with {node.python}" if node.python else ""
    return _for(f"run {subject}{interpreter}", "code", node.code, node.file, node.python)


def _for_http(node: Http) -> Permission:
    if node.url_is_a_value:
        reach = "any address" if node.allow_private else "any public address"
        words = f"send {node.method} requests to {', '.join(node.allow_hosts) or reach}"
    else:
        origin = re.match(r"(?:https?://)?[^/?#]*", node.url, re.IGNORECASE)
        words = f"send {node.method} requests to {origin[0] if origin else node.url}"
        if onward := ", ".join(node.allow_hosts) or ("any address" if node.allow_private else ""):
            words += f", and follow redirects to {onward}"
    words += f", with {', '.join(node.secrets)}" if node.secrets else ""
    return _for(words, words)


def for_otlp(otlp: Otlp) -> Permission:
    # The exporter adds these headers by itself.
    ambient = [name for name in _OTLP_HEADERS if os.environ.get(name)]
    what = "each run's trace" + ", with its prompts and results," * otlp.content
    asked = _permission(f"send {what} to {otlp.url}" + "".join(f", with {name}" for name in ambient), otlp)
    return _for(asked.words, "otlp", asked.digest, otlp.content, ambient)


def for_run(checked: Checked, model: str | None = None) -> list[Permission]:
    """`model` is one that a re-run uses in place of those that the workflow names."""
    found = (
        p
        for plan in plans_under(checked.runnable())
        for p in _for_plan(checked.root, plan, checked.settings[plan.file])
    )
    others = (
        p for s in checked.settings.values() if model for p in _for_providers(s, _providers(s, model, None))
    )
    otlp = checked.settings[checked.runnable().file].otlp
    return list(dict.fromkeys([*found, *others, *([for_otlp(otlp)] if otlp else ())]))


def for_project(root: Path) -> list[Permission]:
    """All that checking a project starts or contacts."""
    found: list[Permission] = []
    files = [check(root, name_in(root, path)) for path in workflow_files(root)]
    shared = read_settings(project_settings(root, []), None, [])
    for settings in (shared, *(settings for checked in files for settings in checked.settings.values())):
        found += [for_server(settings, name) for name in settings.mcp.servers]
        found += (needed for name in settings.knowledge for needed in for_base(root, settings, name))
        found += _for_providers(settings, (model.provider for model in settings.models.values()))
    for checked in files:
        for plan in plans_under(checked.plan) if checked.plan else ():
            settings = checked.settings[plan.file]
            nodes = (planned.reading.node for planned in plan.nodes.values() if planned.reading.node)
            models = (
                target for node in nodes for _, target in connections_of(node) if isinstance(target, tuple)
            )
            found += _for_providers(
                settings, (name for model in models for name in _providers(settings, *model))
            )
    return list(dict.fromkeys(found))


def _for_plan(root: Path, plan: Plan, settings: Settings) -> Iterator[Permission]:
    nodes = [planned.reading.node for planned in plan.nodes.values() if planned.reading.node]
    for node in nodes:
        if isinstance(node, Code):
            yield _for_code(node, plan.file)
        elif isinstance(node, Http):
            yield _for_http(node)
    targets = [target for node in nodes for _, target in connections_of(node)]
    targets += (
        target for planned in plan.nodes.values() for _, target in connections_of_skills(plan, planned)
    )
    for target in dict.fromkeys(targets):
        if isinstance(target, str):
            for base in settings.bases_for(target):
                yield from for_base(root, settings, base)
            if (server := target.partition(".")[0]) in settings.mcp.servers:
                yield for_server(settings, server)
            elif not all(tool.read_only for tool in built_ins(target)):
                yield _for("write files in this project", "files")
            continue
        yield from _for_providers(settings, _providers(settings, *target))


def _for_providers(settings: Settings, names: Iterable[str]) -> Iterator[Permission]:
    for name in names:
        if (provider := settings.provider(name)).api != "scripted" and provider.base_url:
            yield for_provider(settings, name)


def _providers(settings: Settings, model: str, provider: str | None) -> Iterable[str]:
    """Every provider that a call could reach. A name that is filled in at run time could be any."""
    if provider is not None:
        return settings.provider_names() if "${" in provider else [provider]
    names = list(settings.models) if "${" in model else [model]
    reached = (other for name in names if name in settings.models for other in settings.with_fallbacks(name))
    return [settings.models[name].provider for name in reached]


def untrusted(root: Path, permissions: Iterable[Permission]) -> list[Permission]:
    trusted = {*preferences().project(root).trusted, *_TYPED}
    return [permission for permission in permissions if permission.digest not in trusted]


def follow_typing(root: Path, old: dict[str, Json], code: Json) -> None:
    """Code that the user types over code that they trust needs no new question until the editor restarts."""
    if old.get("type") == Code.type_name and not (old.get("file") or old.get("python")):
        was, now = (_for("", "code", text or None, None, None) for text in (old.get("code"), code))
        if old.get("code") in (None, Code.starter["code"]) or not untrusted(root, [was]):
            _TYPED.add(now.digest)


def grant(root: Path, permissions: Iterable[Permission]) -> None:
    preferences().project(root).trusted += [permission.digest for permission in permissions]
    preferences().save()
