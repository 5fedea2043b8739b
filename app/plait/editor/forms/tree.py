"""A value as lines of an outline. Only what is open is ever visited, so its size does not matter."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal, NamedTuple

from plait_engine.language import tr
from plait_engine.values import Json, as_text, to_json

Path = tuple[str | int, ...]

PAGE, TEXT_PAGE = 50, 4000
MOST_MATCHES = 100
_SHORT, _AROUND = 160, 60
_MOST_LINES = 600


class Line(NamedTuple):
    """`action` is what a click on it does to `path`. The first `lead` characters are its key."""

    text: str
    path: Path = ()
    action: Literal["", "fold", "more"] = ""
    lead: int = 0


def _parts(value: Json) -> Iterator[tuple[str | int, Json]]:
    return iter(value.items()) if isinstance(value, dict) else enumerate(value)


def _is_branch(value: Json) -> bool:
    return isinstance(value, dict | list) and bool(value)


@dataclass
class Outline:
    """`pages` counts how often more was asked for at a path, and `flipped` has those that were clicked."""

    value: Json
    pages: dict[Path, int] = field(default_factory=dict)
    flipped: set[Path] = field(default_factory=set)

    def act(self, line: Line) -> None:
        if line.action == "fold":
            self.flipped ^= {line.path}
        elif line.action == "more":
            self.pages[line.path] = self.pages.get(line.path, 1) + 1

    def lines(self) -> list[Line]:
        if _is_branch(self.value):
            return list(self._branch(self.value, (), [_MOST_LINES]))
        return list(self._text(as_text(self.value), (), ""))

    def _text(self, text: str, path: Path, indent: str) -> Iterator[Line]:
        shown = TEXT_PAGE * self.pages.get(path, 1)
        yield from (Line(indent + part, path) for part in text[:shown].replace("\u2029", "\n").splitlines())
        if len(text) > shown:
            yield Line(indent + tr("… {count:,} more characters", count=len(text) - shown), path, "more")

    def _branch(self, value: Json, path: Path, budget: list[int]) -> Iterator[Line]:
        """Branches start open until `budget` is used up."""
        indent, shown = "  " * len(path), PAGE * self.pages.get(path, 1)
        for key, part in islice(_parts(value), shown):
            here, name = (*path, key), f"[{key}]" if isinstance(key, int) else _one_line(key)
            is_long = isinstance(part, str) and (len(part) > _SHORT or not part.isprintable())
            budget[0] -= 1
            if not (is_long or _is_branch(part)):
                yield Line(f"{indent}{name}: {to_json(part)}", here, "", len(indent + name))
                continue
            is_open = (not is_long and len(path) < 2 and budget[0] > 0) != (here in self.flipped)
            size = "" if is_long else f" [{len(part):,}]" if isinstance(part, list) else f" {{{len(part):,}}}"
            head = f"{indent}{'▾' if is_open else '▸'} {name}"
            yield Line(
                head + size + (f": {_one_line(part)}" if is_long and not is_open else ""),
                here,
                "fold",
                len(head),
            )
            if is_open:
                yield from (
                    self._text(part, here, indent + "  ") if is_long else self._branch(part, here, budget)
                )
        if len(value) > shown:
            yield Line(indent + tr("… {count:,} more", count=len(value) - shown), path, "more")


def _one_line(text: str) -> str:
    return " ".join(text[:_SHORT].split())[: _SHORT // 2] + "…" * (len(text) > _SHORT // 2)


def matches_in(value: Json, query: str, path: Path = ()) -> Iterator[Line]:
    """A line for each key or text that holds the query, which is in lower case."""
    if _is_branch(value):
        for key, part in _parts(value):
            if isinstance(key, str) and query in key.lower():
                yield _found((*path, key), "…" if _is_branch(part) else _one_line(as_text(part)))
                if not _is_branch(part):
                    continue
            yield from matches_in(part, query, (*path, key))
        return
    text = as_text(value)
    lowered, at = text.lower(), 0
    while (at := lowered.find(query, at)) >= 0:
        start, at = max(0, at - _AROUND), at + len(query) + _AROUND
        yield _found(path, "…" * (start > 0) + " ".join(text[start:at].split()) + "…" * (at < len(text)))


def _found(path: Path, words: str) -> Line:
    name = "".join(f"[{key}]" if isinstance(key, int) else f".{_one_line(key)}" for key in path).removeprefix(
        "."
    )
    return Line(f"{name}: {words}" if name else words, path, "", len(name))
