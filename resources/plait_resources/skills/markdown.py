"""SKILL.md: YAML front matter, then instructions. Public skills bend its rules, so it is read leniently."""

import json
import re

from plait_engine.document.tree import BOM, Document
from plait_engine.errors import Diagnostic, Invalid
from plait_engine.language import tr

_FENCED = re.compile(
    rf"{BOM}?\s*---[ \t]*\r?\n(.*?)^(?:---|\.\.\.)[ \t]*(?:\r?\n|\Z)", re.DOTALL | re.MULTILINE
)
# A top-level key with a plain value, and the lines that continue it.
_PLAIN = re.compile(r"^([\w-]+:[ \t]+)([^\s\"'|>\[{#].*(?:\n[ \t]+\S.*)*)", re.MULTILINE)


def split(text: str, file: str) -> tuple[Document, str]:
    """The front matter, whose lines keep their numbers, and the body."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    fenced = _FENCED.match(text)
    if fenced is None:
        message = tr("Start the file with a line of ---, then 'name:' and 'description:', then another ---.")
        raise Invalid([Diagnostic(code="syntax", file=file, line=1, column=1, message=message)])
    front = "\n" * text.count("\n", 0, fenced.start(1)) + fenced[1]
    return _read(front, file), text[fenced.end() :].strip()


def _read(front: str, file: str) -> Document:
    try:
        return Document(front, file)
    except Invalid as refusal:
        try:
            document = Document(_PLAIN.sub(_quoted, front), file)
        except Invalid:
            raise refusal from None
        line = refusal.diagnostics[0].line
    message = tr("This value is not valid YAML, and was read as text. Put it in quotes.")
    document.problems.append(
        Diagnostic(severity="warning", code="syntax", file=file, line=line, column=1, message=message)
    )
    return document


def _quoted(entry: re.Match[str]) -> str:
    if not re.search(r":\s|:$|^[`@%*&!]", entry[2]):
        return entry[0]
    return entry[1] + json.dumps(" ".join(entry[2].split()), ensure_ascii=False) + "\n" * entry[2].count("\n")


def joined(old: str, front: str, body: str) -> str:
    """The text with new front matter and body. What is unchanged stays as it was, as do its line endings."""
    line_break = "\r\n" if "\r\n" in old else "\n"
    front = (front.strip("\n") + "\n").replace("\n", line_break)
    fenced = _FENCED.match(old)
    if fenced is None:
        return f"---\n{front}---\n" + f"\n{body.strip()}\n" * bool(body.strip())
    tail = old[fenced.end(1) :]
    if old[fenced.end() :].replace("\r\n", "\n").strip() != body.strip():
        tail = f"---\n\n{body.strip()}\n".replace("\n", line_break)
    return old[: fenced.start(1)] + front + tail
