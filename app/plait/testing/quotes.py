"""Lets a case say a long text once. Elsewhere it stands as `${inputs.code}` or `${draft.reply}`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from plait.testing.answers import Entry
from plait.testing.matching import is_matcher
from plait.testing.shapes import whole_result
from plait_engine.values import Json, as_text

# A shorter text reads better as itself.
_SHORTEST = 48
_DEPTH = 3
_QUOTE = re.compile(r"\$\{([^${}\n]+)\}")


class Quotes:
    def __init__(self, inputs: Mapping[str, Json], answers: Mapping[str, Sequence[Entry]]) -> None:
        self._inputs, self._answers = inputs, answers

    @cached_property
    def _values(self) -> dict[str, tuple[int, Json]]:
        """Each with the place of its answer in the case."""
        found = {name: (-1, value) for name, value in _parts("inputs", dict(self._inputs), _DEPTH + 1)}
        for place, (key, entries) in enumerate(self._answers.items()):
            for index, entry in enumerate(entries):
                start = key if len(entries) == 1 else f"{key}.{index}"
                parts: Iterable[tuple[str, Json]] = ()
                if entry.has("reply") or entry.has("result"):
                    field = "reply" if entry.has("reply") else "result"
                    parts = _parts(f"{start}.{field}", whole_result(entry.given), _DEPTH)
                if entry.system:
                    parts = [(f"{start}.system", _spelt_out(entry.system, found)), *parts]
                found |= {name: (place, value) for name, value in parts}
        return found

    @cached_property
    def _places(self) -> dict[str, int]:
        return {key: place for place, key in enumerate(self._answers)}

    @cached_property
    def _names(self) -> dict[str, str]:
        """The first name of each text that is worth quoting."""
        names: dict[str, str] = {}
        for name, (_, value) in self._values.items():
            if len(text := as_text(value)) >= _SHORTEST and _QUOTE.fullmatch(f"${{{name}}}"):
                names.setdefault(text, name)
        return names

    @cached_property
    def _lengths(self) -> dict[str, list[int]]:
        """Of the texts that start alike, the longest first. Thousands may, with only a few lengths."""
        lengths = defaultdict(set)
        for text in self._names:
            lengths[text[:_SHORTEST]].add(len(text))
        return {start: sorted(some, reverse=True) for start, some in lengths.items()}

    def spelt_out(self, text: str) -> str:
        return _spelt_out(text, self._values) if "${" in text else text

    def shortened(self, text: str, before: str = "") -> str:
        """It quotes only what stands above the answer named `before`."""
        pieces, done, start, limit = [], 0, 0, self._places.get(before, len(self._places))
        while start <= len(text) - _SHORTEST:
            for length in self._lengths.get(text[start : start + _SHORTEST], ()):
                name = self._names.get(text[start : start + length]) if start + length <= len(text) else None
                if name and self._values[name][0] < limit:
                    pieces += [text[done:start], f"${{{name}}}"]
                    done = start = start + length
                    break
            else:
                start += 1
        short = "".join([*pieces, text[done:]])
        return short if self.spelt_out(short) == text else text


def _spelt_out(text: str, values: Mapping[str, tuple[int, Json]]) -> str:
    return _QUOTE.sub(lambda found: as_text(values[found[1]][1]) if found[1] in values else found[0], text)


def with_texts(value: Json, change: Callable[[str], str]) -> Json:
    """Changes each text in which a quote can stand, which is none inside a matcher."""
    if isinstance(value, dict) and not is_matcher(value):
        return {key: with_texts(part, change) for key, part in value.items()}
    if isinstance(value, list):
        return [with_texts(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def _parts(name: str, value: Json, depth: int) -> Iterator[tuple[str, Json]]:
    if depth and isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _parts(f"{name}.{key}", part, depth - 1)
    yield name, value
