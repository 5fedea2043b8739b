"""Makes libyaml, which follows YAML 1.1, read a text as 1.2 has it."""

import re
from collections.abc import Callable
from typing import Any

import yaml
from yaml._yaml import CParser

from plait_engine.document.faults import Fault
from plait_engine.document.items import BOM
from plait_engine.language import tr

# Line breaks in 1.1, and ordinary characters in 1.2.
_OLD_BREAKS = "\x85\u2028\u2029"
# `[?x]` and `[:x]` hold text in 1.2. Each pattern starts with a literal, which keeps the search quick.
_INDICATORS = {"?": re.compile(r"\?(?=[^ \t\r\n])"), ":": re.compile(r":(?=[^ \t\r\n,\[\]{}])")}
_BEFORE = {"?": "[{,:\r\n", ":": "[{,"}
_STRAY_BOM = re.compile(rf"(?:\A|[\r\n]) *{BOM}")


def events(text: str) -> Callable[[], Any]:
    """A function that gives the next event. Marks may lie one past the text's end."""
    if BOM in text and (stray := _STRAY_BOM.search(text)):
        message = tr(
            "This line starts with an invisible byte order mark (U+FEFF), as joined files do. Delete it."
        )
        raise Fault(stray.end() - 1, message)
    if text.endswith(" ") and text.rstrip(" ").endswith(("\n", "\r")):
        text += "\n"  # libyaml drops a block scalar's last line if that is blank and unended.
    text, originals = _disguised(text)
    next_event: Callable[[], Any] = CParser(text).get_event
    if not originals:
        return next_event

    def next_restored() -> Any:
        event = next_event()
        if type(event) is yaml.ScalarEvent and not event.value.isascii():
            for stand_in, original in originals.items():
                event.value = event.value.replace(stand_in, original)
        return event

    return next_restored


def _disguised(text: str) -> tuple[str, dict[str, str]]:
    """The text with stand-ins for what libyaml would take for syntax, and what each stands for."""
    originals: dict[str, str] = {}

    def stand_in(original: str) -> str:
        upper = text.upper()
        for code in range(0xFDD0, 0xFDF0):  # Unicode reserves these for a program's own use.
            if chr(code) not in text and f"{code:X}" not in upper:
                originals[chr(code)] = original
                return chr(code)
        raise Fault(
            text.index(original), tr("The file holds Unicode's noncharacters from U+FDD0. Delete them.")
        )

    for character in _OLD_BREAKS:
        if character in text:
            text = text.replace(character, stand_in(character))
    for character, pattern in _INDICATORS.items():
        found = (match.start() for match in pattern.finditer(text))
        if places := [index for index in found if _follows(text, index, _BEFORE[character])]:
            bounds = zip([-1, *places], [*places, len(text)], strict=True)
            text = stand_in(character).join(text[after + 1 : until] for after, until in bounds)
    return text, originals


def _follows(text: str, index: int, characters: str) -> bool:
    while index and text[index - 1] in " \t":
        index -= 1
    return index > 0 and text[index - 1] in characters
