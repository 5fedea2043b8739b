"""Compares a value with what is expected of it: a value, a matcher, or a mixture."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from msgspec import UNSET

from plait_engine.errors import suggest
from plait_engine.values import Json, as_text, equal, excerpt, is_number, to_json

# What a recording has in place of a secret. It stands for itself, or for one word.
HIDDEN = "[secret]"
_WORD = re.compile(r"\S+")
_MATCH_SECONDS = 2
_SHORT = 60


class Mismatch(NamedTuple):
    """`texts` has both whole, where they are too long for the message."""

    message: str
    texts: tuple[Json, Json] | None = None


class _Misspelt(ValueError):
    pass


def same_text(expected: str, found: str) -> bool:
    if expected == found or HIDDEN not in expected:
        return expected == found
    first, *middle, last = expected.split(HIDDEN)
    places = {len(first)} if found.startswith(first) else set()
    for part in (*middle, last):
        ends = {end for place in places for end in _secret_ends(found, place)}
        places = {end + len(part) for end in ends if found.startswith(part, end)}
    return len(found) in places


def _secret_ends(text: str, start: int) -> Iterable[int]:
    """A secret from the case is hidden in `text` too. Only one that the workflow itself holds is not."""
    if text.startswith(HIDDEN, start):
        return (start + len(HIDDEN),)
    word = _WORD.match(text, start)
    return range(start + 1, word.end() + 1) if word else ()


def _contains(wanted: Json, found: Json) -> bool:
    if isinstance(found, list):
        return any(fits(wanted, item) for item in found)
    parts = wanted if isinstance(wanted, list) else [wanted]
    return all(as_text(part) in as_text(found) for part in parts)


def _matches(pattern: Json, found: Json) -> bool:
    import regex

    try:
        return regex.search(as_text(pattern), as_text(found), timeout=_MATCH_SECONDS) is not None
    except (regex.error, TimeoutError) as fault:
        raise ValueError(f"the pattern {excerpt(pattern)} cannot be used ({fault})") from None


def _bound(limit: Json) -> float:
    if not is_number(limit):
        raise ValueError(f"the limit {_shown(limit)} is not a number")
    return float(limit)


def _has(wanted: Json, found: Json) -> bool:
    if not isinstance(wanted, dict):
        raise ValueError("$has takes a mapping")
    return isinstance(found, dict) and all(fits(part, found.get(key, UNSET)) for key, part in wanted.items())


# Each with how it reads after "should".
_MATCHERS: dict[str, tuple[Callable[[Json, Json], bool], str]] = {
    "$equals": (equal, "be"),
    "$contains": (_contains, "contain"),
    "$matches": (_matches, "match"),
    "$has": (_has, "have"),
    "$length": (
        lambda n, found: isinstance(found, str | list | dict) and fits(n, len(found)),
        "have the length",
    ),
    "$at_least": (lambda least, found: is_number(found) and found >= _bound(least), "be at least"),
    "$at_most": (lambda most, found: is_number(found) and found <= _bound(most), "be at most"),
    "$one_of": (
        lambda some, found: isinstance(some, list) and any(fits(x, found) for x in some),
        "be one of",
    ),
    "$not": (lambda unwanted, found: not fits(unwanted, found), "not fit"),
}
_NAMES = frozenset({*_MATCHERS, "$present"})


def is_matcher(value: Json) -> bool:
    return isinstance(value, dict) and bool(value) and value.keys() <= _NAMES


def holds_matcher(value: Json) -> bool:
    if is_matcher(value):
        return "$equals" not in value
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return any(map(holds_matcher, parts))


def literally(value: Json) -> Json:
    """What expects exactly this value, even if it looks like a matcher."""
    if isinstance(value, dict):
        return {"$equals": value} if is_matcher(value) else {k: literally(v) for k, v in value.items()}
    return [literally(item) for item in value] if isinstance(value, list) else value


def fits(expected: Json, found: Json) -> bool:
    return next(_mismatches(expected, found, "it", str), None) is None


def mismatches(expected: Json, found: Json, name: str, spell: Callable[[str], str] = str) -> list[Mismatch]:
    """`found` is UNSET if there is none. `spell` writes out what an expected text quotes."""
    try:
        return list(_mismatches(expected, found, name, spell))
    except _Misspelt as fault:
        return [Mismatch(f"{name} cannot be checked, as {fault}")]
    except ValueError as fault:
        return [Mismatch(f"{name} cannot be checked, as {fault}. Mend the case.")]


def _mismatches(expected: Json, found: Json, name: str, spell: Callable[[str], str]) -> Iterator[Mismatch]:
    if is_matcher(expected):
        yield from _unmet(expected, found, name)
    elif found is UNSET:
        yield Mismatch(f"{name} is missing, and should be {_shown(expected)}.")
    elif isinstance(expected, dict) and isinstance(found, dict):
        for key, part in expected.items():
            yield from _mismatches(part, found.get(key, UNSET), _inside(name, key), spell)
        for key in (key for key in found if key not in expected):
            yield Mismatch(f"{_inside(name, key)} is {_shown(found[key])}, and should not be there.")
    elif isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        for index, (part, item) in enumerate(zip(expected, found, strict=True)):
            yield from _mismatches(part, item, f"{name}[{index}]", spell)
    elif isinstance(expected, str) and isinstance(found, str):
        if expected != found and not same_text(whole := spell(expected), found):
            yield _differs(whole, found, name)
    elif not equal(expected, found):
        for key in (key for key in expected if key.startswith("$")) if isinstance(expected, dict) else ():
            # Raised, since under $not a mismatch would pass.
            if key not in _NAMES and (mend := suggest(key, _NAMES)):
                raise _Misspelt(f"there is no matcher '{key}'. {mend}")
        yield _differs(expected, found, name)


def _unmet(matcher: dict[str, Json], found: Json, name: str) -> Iterator[Mismatch]:
    for key, wanted in matcher.items():
        if key == "$present":
            if bool(wanted) == (found is UNSET):
                state = "is missing" if wanted else f"is {_shown(found)}, and should not be there"
                yield Mismatch(f"{name} {state}.")
            continue
        test, verb = _MATCHERS[key]
        if found is UNSET or not test(wanted, found):
            state = "missing" if found is UNSET else _shown(found, 200)
            yield Mismatch(f"{name} is {state}, and should {verb} {_shown(wanted, 200)}.")


def _differs(expected: Json, found: Json, name: str) -> Mismatch:
    if max(len(to_json(expected)), len(to_json(found))) > _SHORT:
        return Mismatch(f"{name} is not as expected.", (expected, found))
    return Mismatch(f"{name} is {_shown(found)}, and should be {_shown(expected)}.")


def _inside(name: str, key: str) -> str:
    return f"{name}.{key}" if re.fullmatch(r"\w+", key) else f"{name}[{to_json(key)}]"


def _shown(value: Json, length: int = 80) -> str:
    return excerpt(to_json(value), length)
