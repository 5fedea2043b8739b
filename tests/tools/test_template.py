import tracemalloc

import pytest

from plait_engine import limits
from plait_engine.errors import Failure
from plait_nodes import jinja, jinja_meter


def node(template, **args):
    return [{"id": "t", "type": "template", "template": template, "args": args}]


async def test_a_template_reads_its_args(bench):
    text = "{% for line in order.items %}\n{{ loop.index }}. {{ line.名称 }} {{ line.gift }}\n"
    text += "{% endfor %}\n{{ order }}"
    order = {"items": [{"名称": "茶", "gift": True}, {"名称": "<b>", "gift": None}]}
    result = await bench.run(node(text, order="${trigger.order}"), order=order)
    assert result.outputs["t"] == (
        '1. 茶 true\n2. <b> null\n{"items": [{"名称": "茶", "gift": true}, {"名称": "<b>", "gift": null}]}'
    )


async def test_opening_a_file_evaluates_nothing(bench, monkeypatch):
    seen = []
    monkeypatch.setitem(jinja._jinja.filters, "center", lambda *args: seen.append(args))
    assert bench.codes(node("{{ 'x' | center(9) }}{% set y = 'y' | center(9) %}")) == seen == []


async def test_data_is_never_a_template(bench):
    result = await bench.run(node("{{ x }} ${HOME} {{ x | tojson }}", x="${trigger.x}"), x="{{ 7*7 }}好")
    assert result.outputs["t"] == '{{ 7*7 }}好 ${HOME} "{{ 7*7 }}好"'


@pytest.mark.parametrize(
    ("template", "words"),
    [
        ("a\n{{ nam }}", "Line 2 of the template failed: 'nam' is undefined. Its 'args' are name, list"),
        ("{{ [nam] }}", "'nam' is undefined"),
        ("{{ name.__class__.__mro__ }}", "unsafe"),
        ("{{ list.append(1) }}", "unsafe"),
        ("{{ {}.items }}", "'items' is no key or value here"),
        ("{{ 1 | dictsort }}", "Line 1 of the template failed"),
        ("{{ 1 / 0 }}", "division by zero"),
        ("{{ name * 10**9 }}", "too-large"),
        ("{{ 9 ** (9 ** 9) }}", "out of range"),
        ("{% for a in range(999) %}{% for b in range(999) %}{% endfor %}{% endfor %}", "too-large"),
        (
            "{% macro m(n) %}{% if n %}{{ m(n-1) }}{{ m(n-1) }}{% endif %}{% endmacro %}{{ m(40) }}",
            "too-large",
        ),
    ],
)
async def test_a_template_fails_clearly_and_soon(bench, monkeypatch, template, words):
    monkeypatch.setattr(jinja_meter, "MOST_PASSES", 5000)
    result = await bench.run(node(template, name="a", list=[]))
    assert result.status == "failed"
    assert words in result.error


@pytest.mark.parametrize(
    ("template", "words"),
    [
        ("a\n{% if %}", "Line 2"),
        ("{% include 'x' %}", "cannot read another"),
        ("{{ [1] | random }}", "random"),
    ],
)
async def test_a_bad_template_is_found_at_load(bench, template, words):
    (problem,) = bench.problems(node(template))
    assert words in problem.message


@pytest.mark.parametrize(
    ("template", "text"),
    [
        ("{{ '好' ~ true ~ [none] }} {{ [true, 1.5, 'a'] | join('、') }}", "好true[null] true、1.5、a"),
        ("{{ rows | map(attribute='n') }} {{ rows | join(',', attribute='n') }}", "[1, 2] 1,2"),
        (
            "{{ '%5.1f%%' % 2 }}{{ '%s-%03d' | format('a', 7) }}{{ '{:>4,}'.format(1000) }}",
            "  2.0%a-0071,000",
        ),
        ("{% for k, v in rows[0].items() %}{{ k.ljust(3, '.') }}{{ v + 1 }}{% endfor %}", "n..2"),
        (
            "{% set s = namespace(n=0) %}{% for r in rows %}{% set s.n = s.n + r.n %}{% endfor %}{{ s.n }}",
            "3",
        ),
        ("{% set x | upper %}a{{ rows[1:] | length }}{% endset %}{{ x }}{{ 'b' if false }}", "A1"),
        (
            "{{ '-'.join(rows | map(attribute='n') | map('string')) | center(5) | replace(' ', '_') }}",
            "_1-2_",
        ),
        ("{% for r in rows %}{{ loop.cycle('a', 'b') }}{{ loop.length }}{% endfor %}", "a2b2"),
        ("{{ 'a b' | wordwrap(1) | indent(2, true) }}{{ 2.567 | round(2) }}", "  a\n  b2.57"),
    ],
)
def test_everyday_templates(template, text):
    assert jinja.render(template, {"rows": [{"n": 1}, {"n": 2}]}) == text


def doubled(start, step, end="s.x"):
    loop = f"{{% for _ in range(26) %}}{{% set s.x = {step} %}}{{% endfor %}}"
    return f"{{% set s = namespace(x={start}) %}}{loop}{{{{ {end} }}}}"


@pytest.mark.parametrize(
    "template",
    [
        *(doubled("'a'", step) for step in ("s.x ~ s.x", "s.x + s.x", "[s.x, s.x]", "'%s%s' % (s.x, s.x)")),
        doubled(9, "s.x * s.x"),
        "{% set x %}{% for _ in range(9999) %}{{ long }}{% endfor %}{% endset %}",
        "{% macro m() %}{{ m(varargs, varargs) if varargs | upper }}{% endmacro %}{{ m(1) }}",
        *(
            f"{{{{ {expression} }}}}"
            for expression in (
                "'a' | center(width=10**8)",
                "['a'] | map('center', 10**8) | list",
                "'a'.zfill(10**8)",
                "'\t'.expandtabs(10**8)",
                "'%100000000s' % 1",
                "'%*s' % (10**8, 1)",
                "'%.100000000f' | format(1.0)",
                "('%(a)s' * 9999) % {'a': long}",
                "'{:100000000}'.format(1)",
                "'{:{}}'.format(1, 10**8)",
                "('{a}' * 9999).format_map({'a': long})",
                "long | replace('a', long)",
                "long.replace('', long)",
                "long | join(long)",
                "long.join(long | map('upper'))",
                "long | wordwrap(1, wrapstring=long)",
                "('\\n' * 9999) | indent(long, blank=true)",
                "[1] | batch(10**8, 0) | list",
                "[1] | slice(10**8) | list",
                "([0] * 9999) | map('default', long, true) | map('upper') | list",
                "1 | round(10**8, 'ceil')",
                "(1).to_bytes(10**8, 'big')",
                "long.translate({97: long})",
            )
        ),
    ],
)
def test_no_template_takes_much_memory(monkeypatch, template):
    monkeypatch.setattr(limits, "VALUE_BYTES", 100_000)
    monkeypatch.setattr(jinja_meter, "MOST_MADE", 1_000_000)
    tracemalloc.start()
    try:
        with pytest.raises(Failure, match=r"too-large|unsafe|width from a value"):
            jinja.render(template, {"long": "a" * 9999})
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


async def test_a_timeout_ends_a_slow_template(bench):
    slow = "{% set s = 'a' * 8000000 %}{% for _ in range(99999) %}{{ 'ab' in s }}{% endfor %}"
    result = await bench.run([node(slow)[0] | {"timeout": 0.05}])
    assert result.status == "failed" and "timed out after 0.05 s" in result.error
