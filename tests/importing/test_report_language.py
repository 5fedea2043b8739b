from plait.importers import import_workflow
from plait_engine import language

FLOW = """
nodes:
  - {name: packaged, type: python, source: {type: package, tool: some.tool}}
  - {name: lost, type: python, source: {type: code, path: gone.py}}
"""


def test_the_report_is_translated_and_the_files_are_not(tmp_path, monkeypatch):
    (flow := tmp_path / "flow.dag.yaml").write_text(FLOW)
    import_workflow(flow, tmp_path / "english")
    monkeypatch.setattr(language, "_translate", "«{}»".format)
    report = import_workflow(flow, tmp_path / "other")
    assert [node.reason[0] for node in report.left] == ["«", "«"]
    english, other = ((tmp_path / name / "workflow.yaml").read_bytes() for name in ("english", "other"))
    assert other == english
