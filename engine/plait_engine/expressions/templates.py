"""Compiles a whole field: a value with `${…}` at any depth, or a bare expression."""

from collections.abc import Callable
from typing import TypeAlias

from plait_engine.document.tree import Keys
from plait_engine.errors import Failure
from plait_engine.expressions.compiler import Evaluate, compile_tokens, is_plain_path
from plait_engine.expressions.operations import Missing, Variables, truth
from plait_engine.expressions.parts import secret_in
from plait_engine.expressions.syntax import (
    BadExpression,
    Mention,
    Need,
    Token,
    mentions_in,
    split_template,
    tokens_from,
)
from plait_engine.language import tr
from plait_engine.values import Json, as_text, check_length, excerpt

Report: TypeAlias = Callable[[Keys, BadExpression], None]


class Formula:
    """A compiled field. `mentions` pairs each name that it reads with its place inside the field."""

    __slots__ = ("evaluate", "holes", "mentions", "needs")
    evaluate: Evaluate

    def __init__(self) -> None:
        self.needs: list[Need] = []
        self.mentions: list[tuple[Keys, Mention]] = []
        self.holes: dict[str, Evaluate] = {}

    def operands(self, variables: Variables) -> dict[str, Json]:
        """The start of each `${…}` of a test, so that a trace shows why it came out as it did."""
        found = {source: evaluate(variables) for source, evaluate in self.holes.items()}
        return {k: v if isinstance(v, int | float | None) else excerpt(v, 200) for k, v in found.items()}

    def add(self, tokens: list[Token], text: str, keys: Keys) -> Evaluate:
        evaluate, needs = compile_tokens(tokens, text)
        self.needs += needs
        self.mentions += [(keys, mention) for mention in mentions_in(tokens)]
        return (
            evaluate
            if is_plain_path(tokens)
            else _explained(evaluate, text[tokens[0].start : tokens[-1].end])
        )


def _explained(evaluate: Evaluate, source: str) -> Evaluate:
    def explain(variables: Variables) -> Json:
        try:
            return evaluate(variables)
        except Missing:
            raise
        except Failure as problem:
            raise Failure(f"In {excerpt(source)}: {problem}", final=True) from None
        except ZeroDivisionError:
            raise Failure(f"{excerpt(source)} divides by zero.", final=True) from None
        except OverflowError:
            raise Failure(f"too-large: {excerpt(source)} gives a number out of range.", final=True) from None

    return explain


def compile_template(
    value: Json, report: Report, *, partial: bool = False, secrets: bool = False
) -> Formula | None:
    """None if there is nothing to fill in.

    With `partial`, a `${…}` that fails stays as it is written. With `secrets`, so does `${secrets.NAME}`.
    """
    if isinstance(value, str) and "${" not in value:
        return None
    compiler = _TemplateCompiler(report, partial, secrets)
    evaluate = compiler.part(value, ())
    if evaluate is None:
        return None
    compiler.formula.evaluate = evaluate
    return compiler.formula


class _TemplateCompiler:
    def __init__(self, report: Report, partial: bool, secrets: bool) -> None:
        self.formula = Formula()
        self.report, self.partial, self.secrets = report, partial, secrets

    def part(self, part: Json, keys: Keys) -> Evaluate | None:
        if isinstance(part, str) and "${" in part:
            try:
                pieces = split_template(part)
                return _text([p if isinstance(p, str) else self.hole(p, part, keys) for p in pieces])
            except BadExpression as problem:
                self.report(keys, problem)
        elif isinstance(part, dict | list):
            members = part.items() if isinstance(part, dict) else enumerate(part)
            fills = [(key, fill) for key, member in members if (fill := self.part(member, (*keys, key)))]
            return _collection(part, fills) if fills else None
        return None

    def hole(self, tokens: list[Token], text: str, keys: Keys) -> Evaluate:
        if not (self.secrets or self.partial):
            return self.formula.add(tokens, text, keys)
        source = text[tokens[0].start : tokens[-1].end]
        if self.secrets and secret_in(tokens):
            return lambda _: source
        evaluate = self.formula.add(tokens, text, keys)
        return _or_else(evaluate, source) if self.partial else evaluate


def compile_expression(value: str | bool, report: Report) -> Formula | None:
    """A test, in which each `${…}` is an operand. None if it was reported as bad."""
    formula, text = Formula(), as_text(value)
    try:
        tokens = list(tokens_from(text, 0))
        if not tokens:
            raise BadExpression(tr("The expression is empty. Write a test, such as ${node.count} > 0."))
        evaluate = formula.add(tokens, text, ())
    except BadExpression as problem:
        report((), problem)
        return None
    opening = 0
    for index, token in enumerate(tokens):
        if token.text == "${":
            opening = index
        elif token.text == "}":
            source = text[tokens[opening].start : token.end]
            formula.holes[source] = _or_else(Formula().add(tokens[opening : index + 1], text, ()), source)
    is_true = _explained(lambda value: truth(value), text)
    formula.evaluate = lambda variables: is_true(evaluate(variables))
    return formula


def _or_else(evaluate: Evaluate, source: str) -> Evaluate:
    def attempt(variables: Variables) -> Json:
        try:
            return evaluate(variables)
        except Failure:
            return source

    return attempt


def _text(pieces: list[str | Evaluate]) -> Evaluate:
    if len(pieces) == 1 and not isinstance(pieces[0], str):
        return pieces[0]

    def fill(variables: Variables) -> str:
        texts, size = [], 0
        for piece in pieces:
            texts.append(piece if isinstance(piece, str) else as_text(piece(variables)))
            check_length(size := size + len(texts[-1]))
        return "".join(texts)

    return fill


def _collection(constants: Json, fills: list[tuple[str | int, Evaluate]]) -> Evaluate:
    def fill(variables: Variables) -> Json:
        filled = constants.copy()
        for key, evaluate in fills:
            filled[key] = evaluate(variables)
        return filled

    return fill


def constant_formula(value: Json) -> Formula:
    formula = Formula()
    formula.evaluate = lambda _: value
    return formula


def plain_reference(value: Json) -> list[str] | None:
    """The name and keys of a value that is exactly one `${name.key.key}`."""
    try:
        tokens = list(tokens_from(value, 0)) if isinstance(value, str) else []
    except BadExpression:
        return None
    return [token.text.lstrip(".").strip() for token in tokens[1:-1]] if is_plain_path(tokens) else None


def fallbacks_in(value: Json) -> int:
    """How many `??` operands a value has, if it is exactly one `${…}`."""
    whole = isinstance(value, str) and value.startswith("${") and value.endswith("}") and "??" in value
    formula = compile_template(value, lambda *_: None) if whole else None
    return len(formula.needs[0]) if formula and len(formula.needs) == 1 else 0
