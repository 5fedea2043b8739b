"""Lets a case say a long text once. Elsewhere it stands as `${inputs.code}` or `${draft.reply}`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from plait.testing.answers import Entry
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
    def _values(self) -> dict[str, Json]:
        """In the order of the run, as far as the case has it."""
        found = dict(_parts("inputs", dict(self._inputs), _DEPTH + 1))
        for key, entries in self._answers.items():
            for index, entry in enumerate(entries):
                name = key if len(entries) == 1 else f"{key}.{index}"
                if entry.has("reply"):
                    found.update(_parts(f"{name}.reply", entry.reply, _DEPTH))
                elif entry.has("result"):
                    found.update(_parts(f"{name}.result", whole_result(entry.result), _DEPTH))
        return found

    @cached_property
    def _by_start(self) -> dict[str, list[tuple[str, str]]]:
        names: dict[str, str] = {}
        for name, value in self._values.items():
            if len(text := as_text(value)) >= _SHORTEST and _QUOTE.fullmatch(f"${{{name}}}"):
                names.setdefault(text, name)
        index = defaultdict(list)
        for text in sorted(names, key=len, reverse=True):
            index[text[:_SHORTEST]].append((text, names[text]))
        return dict(index)

    def spelt_out(self, text: str) -> str:
        def value(found: re.Match[str]) -> str:
            return as_text(self._values[found[1]]) if found[1] in self._values else found[0]

        return _QUOTE.sub(value, text) if "${" in text else text

    def shortened(self, value: Json, *, but: str = "") -> Json:
        """Without quoting anything of the answer named `but`."""
        if isinstance(value, dict):
            is_exact = "$equals" in value
            return value if is_exact else {key: self.shortened(part, but=but) for key, part in value.items()}
        if isinstance(value, list):
            return [self.shortened(item, but=but) for item in value]
        if not isinstance(value, str) or len(value) < _SHORTEST:
            return value
        pieces, done, place, index = [], 0, 0, self._by_start
        while place <= len(value) - _SHORTEST:
            for text, name in index.get(value[place : place + _SHORTEST], ()):
                if value.startswith(text, place) and not (but and name.startswith(f"{but}.")):
                    pieces += [value[done:place], f"${{{name}}}"]
                    done = place = place + len(text)
                    break
            else:
                place += 1
        short = "".join([*pieces, value[done:]])
        return short if self.spelt_out(short) == value else value


def _parts(name: str, value: Json, depth: int) -> Iterator[tuple[str, Json]]:
    if depth and isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _parts(f"{name}.{key}", part, depth - 1)
    yield name, value
