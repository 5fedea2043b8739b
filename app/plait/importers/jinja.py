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


def lenient(source: str) -> str:
    """Plait's Jinja fails at a missing key, where the usual one writes nothing."""
    return source if "raw" in source else _MAY_BE_UNDEFINED.sub(r"\1 | default", source)


def keeping_space(source: str, *, line_ends: bool) -> str:
    """Plait's Jinja drops the space before a block tag and the line end after it, unless the tag has a +."""
    source = re.sub(r"(?m)^([ \t]+\{[%#])(?![-+])", r"\1+", source)
    return re.sub(r"(?<![-+])(?<!raw )([%#]\}\n)", r"+\1", source) if line_ends else source
