import asyncio

import pytest

import plait
from plait_engine.journal import MemoryJournal

SENDING = "workflow: {id: w, nodes: [{id: s, type: tool, tool: send, args: {text: '${trigger.text}'}}]}"


async def test_a_key_gives_the_same_run_again(tmp_path):
    (tmp_path / "w.yaml").write_text(SENDING)
    sent = []

    async with plait.Project(tmp_path) as project:
        project.tool(lambda text: sent.append(text), name="send")
        first, second = await asyncio.gather(*(project.run("w.yaml", {"text": "a"}, key="键") for _ in "12"))
        third = await project.run("w.yaml", {"text": "a"}, key="键")
        with pytest.raises(plait.Invalid, match="other inputs"):
            await project.run("w.yaml", {"text": "b"}, key="键")

    assert first.run_id == second.run_id == third.run_id
    assert (third.status, sent) == ("succeeded", ["a"])


async def test_a_journal_in_memory_lists_a_session_and_touches_no_file(tmp_path):
    (tmp_path / "w.yaml").write_text(SENDING)

    async with plait.Project(tmp_path, journal=MemoryJournal()) as project:
        project.tool(lambda text: text, name="send")
        results = [await project.run("w.yaml", {"text": "a"}, session=name) for name in ("x", "y", "x")]
        turns = project.journal.session("x")

    assert [turn.run_id for turn in turns] == [results[0].run_id, results[2].run_id]
    assert [path.name for path in tmp_path.iterdir()] == ["w.yaml"]
