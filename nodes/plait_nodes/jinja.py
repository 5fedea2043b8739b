"""Jinja as the `template` node has it: sandboxed, repeatable, and bounded in the work that it does."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, wraps
from traceback import extract_tb
from typing import Any

import msgspec
from jinja2 import (
    StrictUndefined,
    Template,
    TemplateError,
    TemplateSyntaxError,
    Undefined,
    nodes,
    pass_context,
)
from jinja2.filters import make_attrgetter
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.utils import Namespace
from jinja2.visitor import NodeTransformer

from plait_engine.errors import Failure
from plait_engine.language import tr
from plait_engine.values import Json, check, check_length, excerpt, to_json
from plait_nodes.jinja_meter import SECONDS, Meter, meter

# About as dear as this many passes of a loop.
_CALL = 10
_WIDEST_INDENT = 8
# Either not repeatable, or able to make a result whose size the meter cannot foresee.
_LEFT_OUT = ("random", "pprint", "urlize")
_UNSAFE_METHODS = ("encode", "to_bytes", "translate")
_FAULTS = (TemplateError, ArithmeticError, TypeError, ValueError, LookupError, AttributeError, AssertionError)


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset({"+", "-", "*", "**", "%"})

    def getattr(self, obj: Any, attribute: str) -> Any:
        """As in `${…}`, order.items is the key, and not the method of that name."""
        return obj[attribute] if type(obj) is dict and attribute in obj else super().getattr(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        meter.get().size(argument)  # A missing key is written into the error.
        return super().getitem(obj, argument)

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        return attr not in _UNSAFE_METHODS and super().is_safe_attribute(obj, attr, value)

    def call(self, context: Context, obj: Any, /, *args: Any, **kwargs: Any) -> Any:
        work = meter.get()
        work.spend(_CALL)
        # The sandbox wraps str.format.
        method = obj if hasattr(obj, "__self__") else getattr(obj, "__wrapped__", obj)
        # Inside a loop or a block, Jinja adds that scope's variables.
        options = {key: value for key, value in kwargs.items() if key not in ("_loop_vars", "_block_vars")}
        if isinstance(text := getattr(method, "__self__", None), str):
            args = tuple(list(arg) if isinstance(arg, Iterator) else arg for arg in args)
            work.operate(f".{method.__name__}", (text, *args), options)
        else:
            work.operate("", args, options)
        return work.made(super().call(context, obj, *args, **kwargs))

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        work = meter.get()
        work.operate(operator, (left, right), {})
        if operator == "**" and (abs(right) > 64 or abs(left) > 2**64):
            left = float(left)
        return work.made(self.binop_table[operator](left, right))

    @staticmethod
    def concat(pieces: Iterable[str]) -> str:
        """Joins the output of the template, of a macro or of a block."""
        kept, size = [], 0
        for piece in pieces:
            kept.append(piece)
            check_length(size := size + len(piece))
        return str(meter.get().made("".join(kept)))


class _Namespace(Namespace):
    def __repr__(self) -> str:
        return "a namespace"  # The meter does not see what is in it.


def _metered(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    start = int(hasattr(function, "jinja_pass_arg"))

    @wraps(function)
    def apply(*args: Any, **options: Any) -> Any:
        work = meter.get()
        if name == "join":
            args = (*args[:start], list(args[start]), *args[start + 1 :])
        work.operate(name, args[start:], options)
        return work.made(function(*args, **options))

    return apply


def _counted(items: Iterable[Any]) -> Iterator[Any]:
    work = meter.get()
    for item in items:
        work.spend(1)
        yield item


def _text(value: Any) -> str:
    """JSON for what JSON has, rather than Python's True and None."""
    if isinstance(value, str):
        return value
    if type(value) in (int, float) or isinstance(value, Undefined):
        return str(value)
    return _json(value)


@pass_context
def _shown(context: Context, value: Any) -> Any:
    if isinstance(value, str):
        return value
    work = meter.get()
    return work.made(_text(work.made(value)))


def _join(items: list[Any], d: Any = "", attribute: Any = None) -> str:
    return str(d).join(map(_text, map(make_attrgetter(_jinja, attribute), items)))


def _json(value: Any, indent: int = 0) -> str:
    plain = msgspec.to_builtins(value, enc_hook=_items)
    if indent:
        check(plain)
    return to_json(plain, min(indent, _WIDEST_INDENT))


def _items(value: Any) -> Any:
    """Iterating is also what makes an undefined name, at any depth, say that it is."""
    if not isinstance(value, Iterable):
        name = getattr(value, "__name__", None) or type(value).__name__.strip("_").lower()
        raise TypeError(f"'{name}' is no key or value here, so it cannot be written out")
    return meter.get().made(list(value))


_jinja = _Sandbox(
    undefined=StrictUndefined,
    # Between them, these two keep Jinja from evaluating anything while a file is merely opened.
    finalize=_shown,
    optimized=False,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    extensions=["jinja2.ext.loopcontrols"],
)
_jinja.filters |= {"tojson": _json, "string": _text, "join": _join, "measured": lambda value: value}
_jinja.filters = {name: _metered(name, one) for name, one in _jinja.filters.items() if name not in _LEFT_OUT}
_jinja.filters["counted"] = _counted
_jinja.globals["namespace"] = _Namespace
del _jinja.globals["lipsum"]


def _through(name: str, node: nodes.Expr) -> nodes.Filter:
    return nodes.Filter(node, name, [], [], None, None, lineno=node.lineno)


class _Metering(NodeTransformer):
    """Puts a filter wherever Jinja would otherwise loop or make a value unseen."""

    def generic_visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        match node := super().generic_visit(node):
            case nodes.For():
                node.iter = _through("counted", node.iter)  # type: ignore[arg-type]
            case nodes.Concat():
                node.nodes = [_through("string", part) for part in node.nodes]
                return _through("measured", node)
            case nodes.List() | nodes.Dict() | nodes.Tuple(ctx="load") | nodes.Getitem(arg=nodes.Slice()):
                return _through("measured", node)
        return node


@lru_cache(maxsize=1024)
def compiled(source: str) -> Template:
    """Raises ValueError."""
    try:
        tree = _jinja.parse(source)
        if other := tree.find((nodes.Include, nodes.Extends, nodes.Import, nodes.FromImport)):  # type: ignore[arg-type]
            raise TemplateSyntaxError(
                tr("a template cannot read another. Pass its text in 'args'"), other.lineno
            )
        return _jinja.from_string(_Metering().visit(tree).set_environment(_jinja))
    except TemplateSyntaxError as problem:
        words = str(problem.message).rstrip(".")
        raise ValueError(
            tr("Line {lineno} of the template is not Jinja: {words}.", lineno=problem.lineno, words=words)
        ) from None
    except (RecursionError, SyntaxError, MemoryError):
        raise ValueError(tr("The template is nested too deeply. Flatten it.")) from None


def render(source: str, variables: dict[str, Json], seconds: float | None = None) -> str:
    metering = meter.set(Meter(seconds or SECONDS))
    try:
        return compiled(source).render(variables)
    except (*_FAULTS, RecursionError) as problem:
        lines = [
            frame.lineno for frame in extract_tb(problem.__traceback__) if frame.filename == "<template>"
        ]
        place = f"Line {lines[-1]} of the template" if lines else "The template"
        mend = f"Its 'args' are {', '.join(variables)}" if variables else "It has no 'args'"
        raise Failure(
            f"{place} failed: {excerpt(str(problem), 200).rstrip('.')}. {mend}.", final=True
        ) from None
    finally:
        meter.reset(metering)
