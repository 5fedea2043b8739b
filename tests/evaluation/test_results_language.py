from plait_engine import language

ECHO = """
inputs: {n: integer}
nodes:
  - {id: answer, type: set, value: "${trigger.n}"}
"""


async def test_verdicts_are_translated_and_nothing_that_is_stored_or_compared(lab, tmp_path, monkeypatch):
    monkeypatch.setattr(language, "_translate", lambda text: f"«{text.replace('input', '输入')}»")
    lab.write(
        ECHO, data=[{"n": "two", "error": "input"}, {"n": 1, "expected": 2}], scorers=["exact", "fails"]
    )
    result = await lab.run()
    assert [cell.state for cell in result.cells] == ["passed", "failed"]
    assert result.notes[0].startswith("«There is no baseline")
    (stored,) = tmp_path.glob(".plait/evals/*/result.json")
    assert "«" not in stored.read_text("utf-8")
