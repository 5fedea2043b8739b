"""Marks what a person reads, so that the editor can show it in their language. Elsewhere it stays English.

What a run stores or tells a model stays English: it must not depend on who started the run.
"""

from collections.abc import Callable
from contextvars import ContextVar

_translate: Callable[[str], str] = str
_is_english = ContextVar("is_english", default=False)


def translate_with(translate: Callable[[str], str]) -> None:
    global _translate
    _translate = translate


def keep_english() -> None:
    """For the current task and those it starts. A run calls this, as it shares messages with the editor."""
    _is_english.set(True)


def tr(text: str, /, **values: object) -> str:
    """`values` fill the text's `{name}`s. Without any, its braces are plain text.

    Qt's lupdate finds only a literal first argument, and none inside an f-string.
    """
    said = text if _is_english.get() else _translate(text)
    return said.format_map(values) if values else said


def sayable(text: str) -> str:
    """For a text that is also a key, or is made at import. `tr` translates it where it is shown."""
    return text


def counted(number: int, one: str, many: str) -> str:
    """Both forms are translated already, and hold the number as `{n}`."""
    return (one if number == 1 else many).format(n=number)
