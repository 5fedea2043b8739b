"""Findings are in the reader's language, and what a case holds is not."""

import pytest

from plait_engine import language

FLOW = """
    - {id: draft, type: llm, prompt: Be brief.}
    - {id: send, type: tool, tool: pay, args: {name: send, value: "${draft}"}}
"""


@pytest.fixture
async def recorded(bench, cases, monkeypatch):
    monkeypatch.setattr(language, "_translate", "«{}»".format)
    cases.replies({"text": "Hello"})
    await cases.save(await bench.run(FLOW), "sends")
    cases.edit("Be brief.", "Be warm.")


async def test_what_is_found_during_a_run_is_translated(cases, recorded):
    assert (await cases.why()).startswith("«The prompt of draft has changed")


async def test_an_update_that_is_refused_halfway_writes_no_refusal_into_the_case(cases, recorded):
    cases.edit("{id: send,", "{id: other,")
    (update,) = await cases.update()
    assert update.problem.startswith("«other calls pay")
    text = cases.file.read_text("utf-8")
    assert "Be warm." in text
    assert "«" not in text
    assert "no answer" not in text
