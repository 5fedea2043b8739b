"""Markup in every text that a model, a tool or a file supplies, swept for in every pane."""

import json
import subprocess

from PySide6.QtCore import QEvent, QPoint
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QApplication, QLabel, QTabBar, QTextEdit, QToolTip, QWidget

from plait.editor.timeline.pane import TABS
from support.driver import pause, until
from support.markup import MARKUP, obeyed_in, would_obey
from support.served import write_skill

GO_ON = {"on_error": "continue"}
FLOW = {
    "id": "flow",
    "description": MARKUP,
    "inputs": {"message": {"type": "string", "default": MARKUP, "description": MARKUP}},
    "nodes": [
        {"id": "answer", "type": "llm", "prompt": MARKUP + "${trigger.message}"},
        {"id": "keyed", "type": "set", "value": {MARKUP: [MARKUP]}},
        {"id": "broken", "type": "tool", "tool": "file.read", "args": {"path": MARKUP}, **GO_ON},
        {"id": "found", "type": "retrieve", "knowledge": "notes", "query": "planted"},
        {"id": "skilled", "type": "skill", "skill": "noted", **GO_ON},
        {"id": "gate", "type": "approval", "message": "${answer}", "data": "${keyed}", "after": "skilled"},
    ],
    "outputs": {"answer": "${answer}"},
}
SETTINGS = {
    "providers": {"p": {"api": "scripted", "delay": 0, "replies": [{"text": MARKUP}]}},
    "models": {name: {"provider": "p", "model": MARKUP} for name in ("default", MARKUP)},
    "knowledge": {"notes": {"sources": ["notes"], "embedding": "none", "description": MARKUP}},
    "skills": {"embedding": "none"},
}


def hovered(pane):
    """The tooltips that are made only as the pointer rests."""
    for widget in pane.findChildren(QWidget):
        if widget.isVisible() and widget.width() > 300 and widget.height() > 60:
            for x in range(20, widget.width(), 150):
                for y in range(10, widget.height(), 30):
                    point = QPoint(x, y)
                    QApplication.sendEvent(
                        widget, QHelpEvent(QEvent.Type.ToolTip, point, widget.mapToGlobal(point))
                    )
                    yield QToolTip.text()
    QToolTip.hideText()


def test_the_sweep_sees_what_qt_would_obey(qtbot):
    qtbot.addWidget(window := QWidget())
    QLabel(MARKUP, window)
    QTextEdit(MARKUP, window)
    QWidget(window).setToolTip(MARKUP)
    assert len(obeyed_in(window)) == 3


def test_no_pane_obeys_markup(open_flow, tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/<img src=planted>.txt").write_text(MARKUP, "utf-8")
    texts = {"description": MARKUP, "domain": MARKUP, "examples": [MARKUP], "tags": [MARKUP]}
    write_skill(tmp_path, "noted", tool="file.list", side_effect="readonly", **texts)
    case = {"name": MARKUP, "answers": {"answer": {"reply": MARKUP}}, "expect": {"outputs": {"answer": 1}}}
    scored = {
        "data": [{"id": MARKUP, "message": MARKUP, "expected": "x"}],
        "scorers": ["exact"],
        "approve": True,
    }
    (tmp_path / "flow.tests.yaml").write_text(json.dumps({"tests": [case]}))
    (tmp_path / "flow.evals.yaml").write_text(json.dumps({"evals": {"e": scored | {"description": MARKUP}}}))
    (tmp_path / "flow.yaml").write_text(json.dumps({"workflow": FLOW}).replace("planted", "first"))
    for words in ("init", "add .", "-c user.name=t -c user.email=t@test commit -m <img/src=planted>"):
        subprocess.run(["git", *words.split()], cwd=tmp_path, check=True, capture_output=True)
    ui = open_flow(json.dumps({"workflow": FLOW}), settings=json.dumps(SETTINGS))
    window, tips = ui.window, set()

    def sweep(*hovering):
        pause(30)
        tips.update(text for pane in hovering for text in hovered(pane))
        assert not obeyed_in(window) and not any(map(would_obey, tips))

    ui.run("waiting")
    sweep(window.desk)
    assert MARKUP in ui.words(window.inspector)
    for node in ui.sheet.plan.nodes:
        window.find_node(node)
        ui.settle()
        for bar in window.inspector.findChildren(QTabBar):
            for number in range(bar.count()):
                bar.setCurrentIndex(number)
                sweep()
    window.commands["Run all tests"].trigger()
    until(lambda: "failed" in ui.find("Test results").text())
    window.commands["Run the eval"].trigger()
    until(lambda: window.evals.page.result and not window.evals.page.is_busy)
    window.evals.page.grid.setCurrentIndex(window.evals.page.grid.model().index(0, 1))
    for tab in TABS:
        window.show_tab(tab)
        sweep(window.timeline)
    window.show_tab("Library")
    for title in ("noted", "notes", "default"):
        ui.click(ui.row("Palette", title))
        sweep()
    ui.sheet.replace(ui.sheet.version._replace(text=ui.sheet.text.replace('"set"', f'"{MARKUP}"')), "Break")
    until(lambda: any(MARKUP in row.title for row in window.timeline.problems.rows))
    sweep(window.desk)
    assert any("planted" in text for text in tips)
