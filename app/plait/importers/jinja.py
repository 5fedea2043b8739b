"""Makes another product's Jinja fit: as text with references where it has no logic, or else as a template."""

import re
from collections.abc import Callable, Collection

from jinja2 import Environment, TemplateSyntaxError, meta, nodes

from plait.importers.expressions import Unconvertible, joined, plain

_jinja = Environment(keep_trailing_newline=True, extensions=["jinja2.ext.loopcontrols"])
_PATH = r"(?!loop\.)[^\W\d]\w*(?:\.\w+|\[[^\[\]{}]+\])+"
_MAY_BE_UNDEFINED = re.compile(
    rf"(\{{\{{-?\s*{_PATH}(?=\s*-?\}}\}})|\{{%[-+]?\s*(?:el)?if\s+(?:not\s+)?{_PATH}(?=\s*[-+]?%\}}))"
)
_RAW = re.compile(r"\{%[-+]?\s*raw\b.*?endraw\s*[-+]?%\}", re.DOTALL)
_TAG = re.compile(
    rf"(^[ \t]+)?({_RAW.pattern}|\{{%.*?%\}}|\{{#.*?#\}}|\{{\{{.*?\}}\}})(\n?)", re.DOTALL | re.MULTILINE
)


def _parsed(source: str) -> nodes.Template:
    try:
        return _jinja.parse(source)
    except TemplateSyntaxError as problem:
        raise Unconvertible(f"Line {problem.lineno} of its template is not Jinja.") from None


def as_text(source: str, reference: Callable[[str], str]) -> str | None:
    """None if the template does more than put names into a text."""
    pieces = []
    for output in _parsed(source).body:
        for part in output.nodes if isinstance(output, nodes.Output) else [output]:
            if not isinstance(part, nodes.TemplateData | nodes.Name):
                return None
            pieces.append(part)
    return joined([reference(one.name) if isinstance(one, nodes.Name) else plain(one.data) for one in pieces])


def names_read(source: str) -> set[str]:
    try:
        return meta.find_undeclared_variables(_parsed(source))
    except TemplateSyntaxError as problem:
        raise Unconvertible(f"Its template cannot be used: {problem.message}") from None


def arguments_for(source: str, known: Collection[str]) -> list[str]:
    """The names that it reads, with the known ones first and in their order."""
    read = names_read(source)
    return [name for name in known if name in read] + sorted(read.difference(known))


def fitted(source: str, *, keeps_line_ends: bool) -> str:
    """The template with Plait's two departures from plain Jinja undone.

    Plait's fails at a missing key. It also drops the space around a block tag, unless the tag has a +.
    """

    def tag(found: re.Match[str]) -> str:
        space, written, line_end = found[1] or "", found[2], found[3]
        if not _RAW.match(written):
            written = _MAY_BE_UNDEFINED.sub(r"\1 | default", written)
        if not written.startswith("{{"):
            if space and written[2] not in "-+":
                written = f"{written[:2]}+{written[2:]}"
            if line_end and keeps_line_ends and written[-3] not in "-+":
                written = f"{written[:-2]}+{written[-2:]}"
        return space + written + line_end

    return _TAG.sub(tag, source)
