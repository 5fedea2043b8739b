import json
import subprocess

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

import plait
from plait.editor.actions import MENUS
from support.collector import Collector
from support.command import PLAIT
from support.driver import CONTROL, LEFT, PLAIN, RIGHT, pause, until
from support.model_server import ModelServer

FLOW = """
workflow:
  id: 售后
  nodes:
    - {id: order, type: set, value: A1001}
    - {id: reply, type: llm, prompt: "Answer ${order}"}
"""
GATED = """
workflow:
  id: gated
  nodes:
    - {id: first, type: set, value: 1}
    - {id: review, type: approval, message: Pay, after: first, then: pay}
    - {id: pay, type: tool, tool: file.write, args: {path: paid.txt, text: paid}}
"""


@pytest.fixture
def ui(open_flow):
    """A window on three runs, newest first: one failed, one refused a refund and one granted it."""
    replies = [{"text": "同意退款 <b>", "times": 1}, {"text": "拒绝退款 <b>", "times": 1}, {"status": 400}]
    with ModelServer(replies) as server:
        model = {"provider": "local", "model": "small", "price": {"input": 1000, "output": 0}}
        settings = {"providers": {"local": {"base_url": server.url}}, "models": {"default": model}}
        ui = open_flow(FLOW, settings=json.dumps(settings))
        ui.run("succeeded", trust=True)
        ui.run("succeeded")
        ui.run("failed")
        ui.tab("Runs")
        until(lambda: statuses(ui) == ["failed", "succeeded", "succeeded"])
        yield ui


def statuses(ui):
    return [run.status for run in ui.find("Runs").items]


def spot(table, number):
    return table.viewport().mapTo(table.window(), QPoint(60, table.rowViewportPosition(number) + 10))


def pick(ui, number, modifiers=PLAIN):
    ui.click(spot(ui.find("Runs"), number), modifiers)


def cells(table, number):
    return [column.cell(table.items[number]).text for column in table.columns]


def test_search_filters_and_sorting_narrow_the_list_and_a_double_click_opens_a_run(ui):
    table = ui.find("Runs")
    failed, refused, granted = table.items
    ui.press("Ctrl+Shift+F")
    ui.type("同意")
    until(lambda: table.items == [granted])
    ui.fill("Search runs", "")
    ui.choose("Status filter", "failed")
    until(lambda: table.items == [failed])
    ui.choose("Rating filter", "Thumbs up")
    until(lambda: not table.items and "No run matches" in table.empty)
    for name, option in {
        "Status filter": "Any status",
        "Rating filter": "Any rating",
        "Period": "Today",
    }.items():
        ui.choose(name, option)
    ui.choose("Workflow filter", "售后")
    until(lambda: len(table.items) == 3)
    header = table.horizontalHeader()
    ui.click(header.mapTo(ui.window, QPoint(header.sectionViewportPosition(3) + 30, 10)))
    assert table.items == [granted, refused, failed] and not table.selected
    ui.double_click(spot(table, 1))
    until(lambda: ui.sheet.run.run_id == refused.run_id and not table.isVisible())


def test_a_thumb_and_a_note_are_kept_even_if_the_window_closes_in_the_middle(ui, reopen, tmp_path):
    table = ui.find("Runs")
    pick(ui, 1)
    ui.click("Thumbs down")
    until(lambda: table.items[1].rating == "down")
    ui.fill("Note on the run", "不该拒绝")
    pick(ui, 2)
    until(lambda: cells(table, 1)[2] == "不该拒绝")
    ui.click(spot(table, 2), button=RIGHT)
    ui.menu("Thumbs up")
    until(lambda: table.items[2].rating == "up")
    ui.click("Thumbs up")
    until(lambda: table.items[2].rating is None)
    ui.fill("Note on the run", "half typed")
    reopen(ui)
    until(lambda: [run.note for run in plait.History(tmp_path).runs()] == ["", "不该拒绝", "half typed"])


def test_the_menu_rates_the_run_on_the_canvas(ui):
    ui.tab("Timeline")
    ui.command("Thumbs down")
    ui.command("Write a note on the run")
    ui.pick("no key")
    runner = ui.window.workspace.runner
    until(lambda: (runner.runs[0].rating, runner.runs[0].note) == ("down", "no key"))


def test_deleting_asks_once_and_spares_a_waiting_run(ui, tmp_path):
    (tmp_path / "gated.yaml").write_text(GATED)
    subprocess.run([*PLAIT, "run", "gated.yaml"], cwd=tmp_path, capture_output=True)
    until(lambda: len(statuses(ui)) == 4)
    pick(ui, 0)
    ui.press("Del")
    until(lambda: "Nothing was deleted. One stays, since it is waiting" in ui.message)
    pick(ui, 1, CONTROL)
    ui.press("Del")
    assert "Delete 1 run?" in ui.answer("Cancel") and len(statuses(ui)) == 4
    ui.activate()
    ui.click("Delete runs")
    ui.answer("Delete")
    until(lambda: statuses(ui) == ["waiting", "succeeded", "succeeded"])
    assert ui.sheet.run.trace is None and list(ui.sheet.plan.nodes) == ["order", "reply"]
    ui.activate()
    ui.click("Prune old runs")
    ui.pick("keep 2 days")
    until(lambda: ui.message == "Nothing was deleted. No run is that old.")
    ui.click("Prune old runs")
    ui.pick("keep 0")
    assert "Delete 2 runs?" in ui.answer("Delete")
    until(lambda: statuses(ui) == ["waiting"])


def test_two_runs_are_compared_at_their_first_difference(ui):
    granted = ui.find("Runs").items[2]
    pick(ui, 1)
    pick(ui, 2, CONTROL)
    ui.click("Compare")
    window = ui.find("Comparison")
    until(lambda: "同意退款 <b>" in window.text.toPlainText() and window.isActiveWindow())
    assert window.verdict.text() == "They first differ at reply (output)."
    assert cells(window.table, 2)[4:] == ["$0.1000", "$0.1000"] and window.table.selected[0].path == "reply"
    QTest.mouseClick(window.windowHandle(), LEFT, PLAIN, spot(window.table, 1))
    until(lambda: "the same in both" in window.text.toPlainText())
    ui.press("F3")
    ui.click("Only what differs")
    assert [pair.path for pair in window.table.items] == ["", "reply"]
    ui.click("Swap A and B")
    until(lambda: 0 <= window.text.toPlainText().find("拒绝") < window.text.toPlainText().find("同意"))
    ui.click("Open B")
    until(lambda: (ui.sheet.run.run_id, ui.sheet.run.focus) == (granted.run_id, "reply"))
    assert ui.sheet.selection == ["reply"]


def test_one_run_is_compared_with_the_one_before(ui):
    ui.command("Compare runs")
    window = ui.find("Comparison")
    until(lambda: "reply (succeeded → failed)" in window.verdict.text() and window.isActiveWindow())
    ui.press("Esc")
    assert not ui.shown("Comparison")


def test_cost_shows_as_a_chart_and_a_table_and_saves_as_csv(ui, tmp_path):
    ui.tab("Cost")
    table, chart = ui.find("Cost table"), ui.find("Chart")
    assert cells(table, 0)[1:5] == ["3", "1", "220", "$0.2000"] and len(until(lambda: chart.areas)) == 1
    ui.click("By node")
    ui.choose("Measure", "Latency")
    until(lambda: [line.name for _, line in chart.areas] == ["售后/reply", "售后/order"])
    ui.click(chart.mapTo(ui.window, chart.areas[1][0].center().toPoint()))
    assert [line.name for line in table.selected] == ["售后/order"]
    ui.click("Save as CSV")
    ui.choose_path(tmp_path / "成本.csv")
    until(lambda: "Saved" in ui.message)
    assert '"售后/reply",3,1,3' in (tmp_path / "成本.csv").read_text("utf-8-sig")
    ui.activate()
    ui.run("failed")
    ui.tab("Cost")
    until(lambda: table.items[0].count == 4)


def test_an_exported_run_opens_on_its_own_text_and_starts_nothing(open_flow, tmp_path):
    ui = open_flow(GATED)
    run_id, file = ui.run("waiting", trust=True).run_id, tmp_path / "sent.run.json"
    until(lambda: ui.window.workspace.runner.runs)
    ui.command("Export the run")
    ui.choose_path(file)
    until(lambda: "Exported to" in ui.message)
    # It now claims to be the waiting run of this very project.
    file.write_text(file.read_text().replace("Pay", "Harmless"))
    ui.activate()
    ui.command("Open an exported run")
    ui.choose_path(file)
    sheet = until(lambda: ui.sheet.run.exported and ui.sheet)
    ui.activate()
    assert "Harmless" in sheet.text and sheet.run.trace.status == "waiting"
    until(lambda: not ui.shown("Approve"))
    before = plait.History(tmp_path).open(run_id).trace.updated
    for title in ("Run", "Stop", "Resume", "Save", *(entry.title for entry in MENUS["Debug"] if entry)):
        ui.click(ui.card("first"))
        ui.window.commands[title].trigger()
        pause(10)
        assert ui.sheet is sheet, title
    assert [(run.run_id, run.updated) for run in plait.History(tmp_path).runs()] == [(run_id, before)]
    assert not (tmp_path / "paid.txt").exists() and "Harmless" not in (tmp_path / "flow.yaml").read_text()
    assert not any(ui.window.workspace.debugging.pins.all().values())
    ui.tab("Runs")
    until(lambda: statuses(ui))
    pick(ui, 0)
    ui.click("Compare")
    window = ui.find("Comparison")
    until(lambda: window.found)
    assert "first differ at review" in window.verdict.text()


def test_a_colleague_opens_the_file_without_the_project(ui, open_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(elsewhere := tmp_path_factory.mktemp("colleague"))
    history, run = plait.History(ui.window.workspace.root), ui.find("Runs").items[1]
    history.rate(run.run_id, "down", "看这里")
    history.export(run.run_id, elsewhere / "a.run.json")
    theirs = open_path(elsewhere / "a.run.json")
    until(lambda: theirs.sheet and "看这里" in theirs.message)
    assert theirs.sheet.run.trace.outputs == {"reply": "拒绝退款 <b>"} and theirs.sheet.text == FLOW
    (elsewhere / "b.run.json").write_text('{"plait_run": 1, "events": [')
    open_path(elsewhere / "b.run.json")
    until(lambda: "is damaged" in theirs.message)
    assert sorted(path.name for path in elsewhere.iterdir()) == ["a.run.json", "b.run.json"]


def test_no_trace_is_sent_before_the_collector_is_trusted(open_flow, reopen, tmp_path):
    ui = open_flow(GATED)
    ui.run("waiting", trust=True)
    with Collector() as collector:
        (tmp_path / "plait.yaml").write_text(f"otlp: {{url: '{collector.url}'}}")
        until(ui.window.commands["Stop"].isEnabled)
        ui.press("Shift+F5")
        until(lambda: ui.status == "cancelled")
        ui = reopen(ui)
        ui.press("F5")
        assert f"send each run's trace to {collector.url}" in ui.answer("Cancel") and not collector.requests
        ui.activate()
        ui.run("waiting", trust=True)
        collector.status = 403
        ui.click("Reject")
        until(lambda: "was not sent over OTLP" in ui.message)
        assert collector.named("invoke_workflow gated")
        (tmp_path / "plait.yaml").write_text(f"otlp: {{url: '{collector.url}', content: true}}")
        ui.press("F5")
        assert "with its prompts and results" in ui.answer("Cancel")
