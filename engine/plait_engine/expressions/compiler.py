"""Turns tokens into a function of the variables.

Python's parser gives the structure. It only ever sees placeholders, so its keywords, its string
rules and its Unicode folding do not apply to what the user wrote.
"""

import ast
import inspect
from collections.abc import Callable
from operator import itemgetter
from typing import TypeAlias

from plait_engine import limits
from plait_engine.errors import suggest
from plait_engine.expressions.operations import (
    FUNCTIONS,
    OPERATORS,
    Missing,
    NotLive,
    Variables,
    number,
    read_key,
    truth,
)
from plait_engine.expressions.syntax import BadExpression, Need, Token, constant
from plait_engine.language import tr
from plait_engine.values import Json, excerpt

Evaluate: TypeAlias = Callable[[Variables], Json]

_OPERAND = "operand"


def compile_tokens(tokens: list[Token], text: str) -> tuple[Evaluate, list[Need]]:
    if is_plain_path(tokens):
        # By far the commonest form, and several times quicker to build without the parser.
        evaluate: Evaluate = itemgetter(tokens[1].text)
        for key in tokens[2:-1]:
            evaluate = _key_reader(evaluate, key.text[1:].strip(), text[tokens[1].start : key.start])
        return evaluate, [(frozenset([tokens[1].text]),)]
    source = text[tokens[0].start : tokens[-1].end]
    python, needs = _translate(tokens)
    try:
        tree = ast.parse(python, mode="eval").body
    except (SyntaxError, RecursionError, MemoryError):
        raise _malformed(source) from None
    return _Builder(tokens, text, source).build(tree, 0), needs


def is_plain_path(tokens: list[Token]) -> bool:
    return (
        3 <= len(tokens) < limits.EXPRESSION_NESTING
        and (tokens[0].text, tokens[1].kind, tokens[-1].text) == ("${", "name", "}")
        and (len(tokens) == 3 or all(token.kind == "key" for token in tokens[2:-1]))
    )


def _malformed(source: str) -> BadExpression:
    return BadExpression(
        tr(
            "'{source}' is not a whole expression. Look for a missing operator (such as == or >), operand, "
            "quote or bracket.",
            source=excerpt(source),
        )
    )


def _too_deep() -> BadExpression:
    message = tr(
        "An expression may be {most} operations deep. Split it, or use sum().", most=limits.EXPRESSION_NESTING
    )
    return BadExpression(message, "too-large")


def _translate(tokens: list[Token]) -> tuple[str, list[Need]]:
    """Python source in which `${a ?? b}` is `operand(a, b)` and token N is the name `tN`."""
    words: list[str] = []
    needs: list[Need] = []
    operands: list[set[str]] | None = None
    brackets = 0
    for index, (kind, word, _) in enumerate(tokens):
        if word == "${":
            if operands is not None:
                raise BadExpression(tr("${ cannot stand inside another ${…}. Write the name alone there."))
            operands, brackets = [set()], 0
            word = f"{_OPERAND}("
        elif word in ("}", "??"):
            if operands is None or brackets or tokens[index - 1].text in ("${", "??"):
                raise BadExpression(
                    tr("?? goes between two operands at the top level of a ${…}, outside any brackets.")
                    if word == "??"
                    else tr("This ${…} is incomplete. Check its operands and brackets.")
                )
            if word == "}":
                needs.append(tuple(map(frozenset, operands)))
                operands, word = None, ")"
            else:
                operands.append(set())
                word = ","
        elif kind == "sign":
            brackets += (word in "([") - (word in ")]")
            if brackets >= limits.EXPRESSION_NESTING:
                raise _too_deep()
            if operands is not None and (brackets < 0 or (word == "," and not brackets)):
                raise BadExpression(
                    tr("'{word}' cannot stand here. Check the brackets; a list goes in [ ].", word=word)
                )
        else:
            if kind == "name":
                if operands is None:
                    raise BadExpression(tr('Write ${{{word}}} for a value, or "{word}" for text.', word=word))
                operands[-1].add(word)
            elif kind == "string" and operands is None and "${" in word:
                raise BadExpression(
                    tr("A ${{…}} is an operand already. Remove the quotes from {word}.", word=word)
                )
            word = f"{'.' if kind == 'key' else ''}t{index}"
        words.append(word)
    return " ".join(words), needs


def _key_reader(container: Evaluate, key: str, source: str) -> Evaluate:
    return lambda variables: read_key(container(variables), key, source)


def _first_present(operands: list[Evaluate]) -> Evaluate:
    def evaluate(variables: Variables) -> Json:
        missing: Missing | None = None
        saw_null = False
        for operand in operands:
            try:
                if (value := operand(variables)) is not None:
                    return value
                saw_null = True
            except Missing as problem:
                if missing is None or isinstance(missing, NotLive):
                    missing = problem
        if missing is None or saw_null:
            return None
        raise missing

    return evaluate


def _first_live(operands: list[tuple[Evaluate, frozenset[str]]]) -> Evaluate:
    """`and` and `or` can give a value without reading every name, so liveness is checked first."""

    def guard(operand: Evaluate, names: frozenset[str]) -> Evaluate:
        def evaluate(variables: Variables) -> Json:
            for name in names:
                variables[name]
            return operand(variables)

        return evaluate if names else operand

    return _first_present([guard(*operand) for operand in operands])


class _Builder:
    def __init__(self, tokens: list[Token], text: str, source: str) -> None:
        self.tokens, self.text, self.source = tokens, text, source

    def token(self, placeholder: str) -> Token:
        return self.tokens[int(placeholder[1:])]

    def tokens_under(self, tree: ast.AST) -> list[Token]:
        names = (getattr(node, "id", None) or getattr(node, "attr", None) for node in ast.walk(tree))
        return [self.token(name) for name in names if name and name != _OPERAND]

    def describe(self, tree: ast.expr) -> str:
        """The user's own words for the value that a key is read from."""
        match tree:
            case ast.Name(name):
                return self.token(name).text
            case ast.Attribute(value, key):
                return self.describe(value) + self.token(key).text
            case ast.Subscript(value, index):
                return f"{self.describe(value)}[{self.describe(index)}]"
            case ast.UnaryOp(ast.USub(), operand):
                return f"-{self.describe(operand)}"
            case ast.Call(ast.Name(name), [operand]) if name == _OPERAND:
                return self.describe(operand)
        return "(…)"

    def build(self, tree: ast.expr, depth: int) -> Evaluate:
        if depth > limits.EXPRESSION_NESTING:
            raise _too_deep()

        def part(inner: ast.expr) -> Evaluate:
            return self.build(inner, depth + 1)

        match tree:
            case ast.Name(name):
                token = self.token(name)
                if token.kind == "name":
                    return itemgetter(token.text)
                literal = constant(token)
                return lambda _: literal
            case ast.Attribute(value, key):
                return _key_reader(part(value), self.token(key).text[1:].strip(), self.describe(value))
            case ast.Subscript(value, index):
                whole, position, source = part(value), part(index), self.describe(value)
                return lambda variables: read_key(whole(variables), position(variables), source)
            case ast.List(items):
                members = list(map(part, items))
                return lambda variables: [member(variables) for member in members]
            case ast.UnaryOp(ast.Not(), operand):
                inner = part(operand)
                return lambda variables: not truth(inner(variables))
            case ast.UnaryOp(ast.USub(), operand):
                inner = part(operand)
                return lambda variables: -number(inner(variables))
            case ast.BoolOp(joiner, operands):
                tests, combine = list(map(part, operands)), all if isinstance(joiner, ast.And) else any
                return lambda variables: combine(truth(test(variables)) for test in tests)
            case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
                first, second, apply = part(left), part(right), OPERATORS[type(sign)]
                return lambda variables: apply(first(variables), second(variables))
            case ast.Compare(left, signs, rights):
                pairs = zip([left, *rights], signs, rights, strict=False)
                return part(ast.BoolOp(ast.And(), [ast.Compare(a, [sign], [b]) for a, sign, b in pairs]))
            case ast.Call(ast.Name(name), [operand]) if name == _OPERAND:
                return part(operand)
            case ast.Call(ast.Name(name), operands) if name == _OPERAND:
                return _first_live([(part(operand), self.names_under(operand)) for operand in operands])
            case ast.Call(ast.Name(name), operands):
                function, arguments = self.function(name, len(operands)), list(map(part, operands))
                return lambda variables: function(*[argument(variables) for argument in arguments])
            case ast.Call(ast.Attribute()):
                raise BadExpression(
                    tr(
                        "A dot only reads a key, and cannot call. The functions are {names}.",
                        names=", ".join(FUNCTIONS),
                    )
                )
        raise _malformed(self.source)

    def names_under(self, tree: ast.expr) -> frozenset[str]:
        return frozenset(token.text for token in self.tokens_under(tree) if token.kind == "name")

    def function(self, placeholder: str, count: int) -> Callable[..., Json]:
        name = self.token(placeholder).text
        if name not in FUNCTIONS:
            mend = suggest(name, FUNCTIONS, tr("The functions are {names}.", names=", ".join(FUNCTIONS)))
            raise BadExpression(tr("There is no function {name}(). {mend}", name=name, mend=mend))
        signature = inspect.signature(FUNCTIONS[name])
        try:
            signature.bind(*range(count))
        except TypeError:
            usage = f"{name}({', '.join(signature.parameters)})"
            raise BadExpression(
                tr(
                    "{name}() cannot take {count} arguments. Write {usage}.",
                    name=name,
                    count=count,
                    usage=usage,
                )
            ) from None
        return FUNCTIONS[name]
