"""Makes another product's Jinja fit: as text with references where it has no logic, or else as a template."""

import re
from collections.abc import Callable, Collection

from jinja2 import Environment, TemplateSyntaxError, meta, nodes

from plait.importers.expressions import Unconvertible, joined, plain
from plait_engine.language import tr
from plait_engine.values import Json

_jinja = Environment(keep_trailing_newline=True, extensions=["jinja2.ext.loopcontrols"])
_QUOTED = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
_PATH = r"(?<![\w.])(?!(?:loop|in|if|else|and|or|not)\b)[^\W\d]\w*(?:\.\w+|\[[^\[\]{}]+\])++"
# A path that is read, and is not called, assigned, tested or given a default already.
_MAY_BE_UNDEFINED = re.compile(
    rf"{_QUOTED}|({_PATH})(?!\s*(?:[(\[.]|=(?!=)|is\b|\|\s*d(?:efault)?\b))", re.DOTALL
)
# What the template node refuses.
_METHODS = "append clear encode extend insert pop popitem remove reverse setdefault sort translate update"
_FILTERS = ("random", "pprint", "urlize")
_PLAIN_JINJA = """\
from jinja2.sandbox import SandboxedEnvironment


def main(template, values):
    return SandboxedEnvironment({}).from_string(template).render(values)
"""
_RAW = re.compile(r"\{%[-+]?\s*raw\b.*?endraw\s*[-+]?%\}", re.DOTALL)
_TAG = re.compile(
    rf"(^[ \t]+)?({_RAW.pattern}|\{{%.*?%\}}|\{{#.*?#\}}|\{{\{{.*?\}}\}})(\n?)", re.DOTALL | re.MULTILINE
)


def _parsed(source: str) -> nodes.Template:
    try:
        return _jinja.parse(source)
    except TemplateSyntaxError as problem:
        raise Unconvertible(
            tr("Line {lineno} of its template is not Jinja.", lineno=problem.lineno)
        ) from None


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
        raise Unconvertible(tr("Its template cannot be used: {message}", message=problem.message)) from None


def arguments_for(source: str, known: Collection[str]) -> list[str]:
    """The names that it reads, with the known ones first and in their order."""
    read = names_read(source)
    return [name for name in known if name in read] + sorted(read.difference(known))


def node_for(source: str, args: dict[str, Json], *, keeps_line_ends: bool) -> dict[str, Json]:
    """A template node, or code for a template that does what that node refuses, such as append to a list."""
    tree = _parsed(source)
    methods = {call.node.attr for call in tree.find_all(nodes.Call) if isinstance(call.node, nodes.Getattr)}
    if methods.isdisjoint(_METHODS.split()) and all(
        f.name not in _FILTERS for f in tree.find_all(nodes.Filter)
    ):
        template = _fitted(source, keeps_line_ends=keeps_line_ends)
        return {"type": "template", **({"args": args} if args else {}), "template": template}
    return {
        "type": "code",
        "side_effect": "readonly",
        "args": {"template": plain(source), "values": args},
        "code": _PLAIN_JINJA.format(
            "keep_trailing_newline=True" + ", trim_blocks=True" * (not keeps_line_ends)
        ),
    }


def _fitted(source: str, *, keeps_line_ends: bool) -> str:
    """The template with Plait's two departures from plain Jinja undone.

    Plait's fails at a missing key. It also drops the space around a block tag, unless the tag has a +.
    """

    def tag(found: re.Match[str]) -> str:
        space, written, line_end = found[1] or "", found[2], found[3]
        if not (_RAW.match(written) or written.startswith("{#")):
            written = _MAY_BE_UNDEFINED.sub(lambda one: one[0] + " | default" * bool(one[1]), written)
        if not written.startswith("{{"):
            if space and written[2] not in "-+":
                written = f"{written[:2]}+{written[2:]}"
            if line_end and keeps_line_ends and written[-3] not in "-+":
                written = f"{written[:-2]}+{written[-2:]}"
        return space + written + line_end

    return _TAG.sub(tag, source)
