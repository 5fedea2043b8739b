"""Writes a draft as the YAML that a person would."""

import re

from plait.importers.drafting import Draft, Step
from plait_engine.document.writing import (
    LINE_WIDTH,
    chomping,
    indented,
    inline,
    is_plain,
    needs_indicator,
    suits_block,
)
from plait_engine.values import Json

_FIRST = ("id", "type", "description", "join", "after", "after_any")
_LAST = ("then", "else", "on_error", "nodes")
_IDS = ("after", "after_any", "then", "else", "on_error")
_PROSE = ("prompt", "system", "template", "code")


class _Nodes(list[Json]):
    """Written with a blank line between one and the next."""


def workflow_text(draft: Draft, sections: dict[str, Json]) -> str:
    head = {"id": draft.name, "description": draft.description.strip(), "timeout": draft.timeout}
    lines = _block(
        {key: value for key, value in (head | {"inputs": draft.inputs}).items() if value}, ("inputs",)
    )
    lines = [*_spaced(lines), *_entry("nodes", _nodes(draft.steps))]
    if draft.outputs:
        lines = [*_spaced(lines), *_entry("outputs", draft.outputs, is_open=True)]
    lines = [f"# Imported from {draft.source}.", "workflow:", *indented(lines, 2)]
    return "\n".join([*_spaced(lines), settings_text(sections)] if sections else [*lines, ""])


def _spaced(lines: list[str]) -> list[str]:
    """A text that keeps its last blank lines would take in one more."""
    return [*lines, ""] if lines and lines[-1].strip() else lines


def settings_text(sections: dict[str, Json]) -> str:
    return "\n".join("\n".join([*_entry(key, value, is_open=True), ""]) for key, value in sections.items())


def _nodes(steps: list[Step]) -> _Nodes:
    written = _Nodes()
    for step in _in_reading_order(steps):
        fields = {"id": step.id, **step.fields}
        if step.body:
            fields["nodes"] = _nodes(step.body)
        for key in _IDS:
            if isinstance(fields.get(key), list) and len(fields[key]) == 1:
                fields[key] = fields[key][0]
        keys = (*_FIRST, *(key for key in fields if key not in _LAST), *_LAST)
        written.append({key: fields[key] for key in keys if key in fields})
    return written


def _in_reading_order(steps: list[Step]) -> list[Step]:
    """Each branch is followed to its end, and no node comes before one that it waits for."""
    waiting = {step: len(step.waits_for) for step in steps}
    followers: dict[Step, list[Step]] = {step: [] for step in steps}
    for step in steps:
        for other in step.waits_for:
            followers[other].append(step)
    ready, order = [step for step in reversed(steps) if not step.waits_for], []
    while ready:
        order.append(step := ready.pop())
        for follower in sorted(followers[step], key=lambda s: s.entry[0].route == ("else",))[::-1]:
            waiting[follower] -= 1
            if not waiting[follower]:
                ready.append(follower)
    return order


def _block(mapping: dict[str, Json], open_keys: tuple[str, ...] = ()) -> list[str]:
    return [line for key, value in mapping.items() for line in _entry(key, value, key in open_keys)]


def _fits_a_line(value: Json) -> bool:
    """Brackets would put every reference in quotes, so a collection that holds one is a block."""
    if isinstance(value, dict | list):
        members = value.values() if isinstance(value, dict) else value
        return all(map(_fits_a_line, members)) and len(inline(value, False)) < LINE_WIDTH - 16
    return not isinstance(value, str) or not ("\n" in value or ("${" in value and is_plain(value, False)))


def _entry(key: str, value: Json, is_open: bool = False) -> list[str]:
    head = f"{inline(key, False)}:"
    if (
        isinstance(value, dict | list)
        and value
        and (is_open or isinstance(value, _Nodes) or not _fits_a_line(value))
    ):
        return [head, *indented(_block(value) if isinstance(value, dict) else _items(value), 2)]
    # A last line of spaces alone could not be told from the space between nodes.
    if isinstance(value, str) and suits_block(value) and not re.search(r"\n[ \t]+\n*\Z", value):
        is_awkward = not is_plain(value, False) and ('"' in value and "'" in value)
        if "\n" in value or is_awkward or (key in _PROSE and len(value) > LINE_WIDTH):
            header = "|" + "2" * needs_indicator(value) + chomping(value)
            return [f"{head} {header}", *indented(value.removesuffix("\n").split("\n"), 2)]
    return [f"{head} {inline(value, False)}"]


def _items(items: list[Json]) -> list[str]:
    lines: list[str] = []
    for item in items:
        lines += _spaced(lines[-1:])[1:] if isinstance(items, _Nodes) else []
        if isinstance(item, dict) and item and (isinstance(items, _Nodes) or not _fits_a_line(item)):
            first, *rest = _block(item)
            lines += [f"- {first}", *indented(rest, 2)]
        else:
            lines.append(f"- {inline(item, False)}")
    return lines
