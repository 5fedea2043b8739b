import pytest

from plait_engine.language import translate_with


@pytest.fixture(autouse=True)
def bracketed():
    translate_with(lambda text: f"«{text}»")
    yield
    translate_with(str)


async def test_a_diagnostic_is_translated_with_its_mend(bench):
    (problem,) = bench.problems("""
    - {id: order, type: set, value: 1}
    - {id: total, type: set, value: "${ordre}"}
    """)
    assert problem.message == "«There is no node 'ordre'. «Did you mean 'order'?»»"


async def test_a_run_stores_english_and_leaves_its_caller_translated(bench):
    body = """
    - {id: count, type: set, value: many}
    - {id: total, type: set, value: 1, retry: "${count}"}
    """
    result = await bench.run(body)
    assert "'retry' is text, but must be a whole number." in result.error
    assert "«" not in result.error
    (problem,) = bench.problems(body.replace('"${count}"', "101"))
    assert problem.message == "«'retry' should be less than or equal to 100.»"
