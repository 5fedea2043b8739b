"""Hypothesis on the expression parser and the YAML splicer. PLAIT_EFFORT=100 tries more, and new ones."""

import os
from contextlib import suppress
from random import Random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine.document.styled import Styled, at, paths
from plait_engine.document.edits import Insert, RenameKey, Set, edit
from plait_engine.document.tree import Document
from plait_engine.errors import Failure, Invalid
from plait_engine.expressions import Variables, compile_expression, compile_template
from plait_engine.expressions.operations import FUNCTIONS
from plait_engine.values import adopt, equal, to_json

EFFORT = int(os.environ.get("PLAIT_EFFORT", "1"))
pytestmark = pytest.mark.timeout(120 * EFFORT)
fuzz = settings(
    max_examples=100 * EFFORT,
    derandomize=EFFORT == 1,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

YAML_WORDS = [
    *" \n\t\r-:#&*!|>'\"[]{},?%\\~\x85\u2028\ufeff故",
    ": ",
    "- ",
    "---",
    "<<",
    "null",
    "no",
    "0o7",
    "1e3",
]
TEXTS = st.text(max_size=8) | st.lists(st.sampled_from(YAML_WORDS), max_size=6).map("".join)
NUMBERS = st.integers() | st.floats(allow_nan=False, allow_infinity=False)
VALUES = st.recursive(
    st.none() | st.booleans() | NUMBERS | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=6,
)
OPERATORS = st.sampled_from([*"+-*/%<>", "==", "!=", "<=", "in", "not in", "and", "or", "??"])
ODD = ["1e308", "1e999", "9" * 400, "-0.0", "'nan'", "'inf'", "'1_0'", "'１２'", "'\\ud800'", "''", "[]", "²"]
EXPRESSIONS = st.recursive(
    st.sampled_from(["a", "b", "a.k", "null", "true", *ODD]) | (NUMBERS | TEXTS).map(to_json),
    lambda inner: st.one_of(
        st.builds("({} {} {})".format, inner, OPERATORS, inner),
        st.builds("{}[{}]".format, inner, inner),
        st.builds("{} {}".format, st.sampled_from(["-", "not"]), inner),
        st.builds("[{}]".format, st.lists(inner, max_size=3).map(", ".join)),
        st.builds(
            "{}({})".format,
            st.sampled_from(sorted(FUNCTIONS)),
            st.lists(inner, min_size=1, max_size=3).map(", ".join),
        ),
    ),
    max_leaves=5,
)


@fuzz
@given(EXPRESSIONS, st.just("") | TEXTS, st.integers(0, 40), VALUES, VALUES)
def test_an_expression_is_refused_fails_or_gives_json(source, noise, place, a, b):
    written = "${" + source[:place] + noise + source[place:] + "}"
    for compile in (compile_template, compile_expression):
        faults, variables = [], Variables()
        variables.update(a=a, b=b)
        formula = compile(written, lambda _, fault, faults=faults: faults.append(fault))
        if formula and not faults:
            with suppress(Failure):
                value = formula.evaluate(variables)
                assert equal(adopt(value), value) and to_json(value)


@fuzz
@given(st.integers(0, 10_000), st.integers(0, 1000), VALUES, TEXTS)
def test_any_value_or_key_is_spliced_in_as_it_is(seed, choice, value, key):
    document = Document(Styled(Random(seed), links=False).text)
    places = [keys for keys, _ in paths(document.data) if keys]
    keys = places[choice % len(places)]
    assert equal(at(Document(edit(document, Set(keys, value)).text).data, keys), value)
    holder = at(document.data, keys[:-1])
    if isinstance(holder, list):
        after = Document(edit(document, Insert(keys[:-1], value, 0)).text)
        assert equal(at(after.data, keys[:-1]), [value, *holder])
    elif key not in holder:
        after = Document(edit(document, RenameKey(keys, key)).text)
        assert equal(at(after.data, (*keys[:-1], key)), holder[keys[-1]])


@fuzz
@given(st.lists(TEXTS | st.sampled_from(["a: ", "\n  ", "&x ", "*x", "!!set ", "? "])).map("".join), VALUES)
def test_any_text_is_refused_or_can_be_edited(text, value):
    with suppress(Invalid):
        document = Document(text)
        for keys, _ in list(paths(document.data))[:4]:
            assert equal(at(Document(edit(document, Set(keys, value)).text).data, keys), value)
