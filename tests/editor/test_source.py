"""The YAML pane."""

import random

import pytest
from PySide6.QtWidgets import QApplication

from plait.editor.source.mapping import Shown
from plait_engine.document.edits import Splice
from support.driver import pause

FLOW = """\
workflow:
  id: flow  # 😀 流程
  nodes:
    - id: a
      type: set
      value: |
        note: not a key
    - id: b
      type: set
      value: ${a}
"""
PLACES = {"a": (0, 0), "b": (260, 0)}


def split(ui):
    ui.press("Ctrl+2")
    ui.click(ui.window.desk.source.code)
    return ui


@pytest.fixture
def ui(open_flow):
    return split(open_flow(FLOW, PLACES))


def code(ui):
    return ui.window.desk.source.code


def test_typing_yaml_draws_the_node_and_indents_by_itself(ui):
    ui.press("Ctrl+End")
    ui.type("    - id: c")
    ui.press("Escape", "Return")
    ui.type("type: se")
    ui.press("Return", "Return")
    ui.type("value: ${b}")
    assert ui.sheet.text == FLOW + "    - id: c\n      type: set\n      value: ${b}"
    assert ("b", "c") in ui.links() and ui.box("c").x > ui.box("b").x


def test_one_history_serves_both_panes(ui):
    ui.press("Ctrl+End")
    ui.type("# end")
    ui.click(ui.card("b"))
    ui.press("Del")
    assert code(ui).text() == ui.sheet.text and "id: b" not in ui.sheet.text
    ui.click(code(ui))
    ui.press("Ctrl+Z")
    assert code(ui).text() == FLOW + "# end" and "b" in ui.canvas.diagram.boxes
    ui.press("Ctrl+Z")
    assert code(ui).text() == ui.sheet.text == FLOW


def test_the_selection_follows_both_ways_in_a_long_file(open_flow):
    nodes = "".join(f"    - id: n{n}\n      type: set\n      value: {n}\n" for n in range(60))
    ui = open_flow(f"workflow:\n  id: flow\n  nodes:\n{nodes}")
    ui.press("Ctrl+2")
    ui.click(ui.card("n50"))
    assert code(ui).marked == [range(153, 156)]
    assert 153 in [block.blockNumber() for block, _ in code(ui).lines_in_view()]
    ui.click(code(ui))
    ui.press("Ctrl+Home", *["Down"] * 7)
    assert ui.sheet.selection == ["n1"]


def test_broken_yaml_keeps_the_last_graph_read_only(ui):
    ui.press("Ctrl+End")
    ui.type("    - [")
    assert ui.sheet.broken and "b" in ui.canvas.diagram.boxes and code(ui).problems
    ui.click(ui.card("a"))
    ui.press("Del")
    assert "read-only" in ui.message and ui.sheet.text == FLOW + "    - ["
    ui.press("Ctrl+Z")
    assert not ui.sheet.broken and not code(ui).problems


def test_keys_and_references_are_coloured_and_prose_is_not(ui):
    code(ui).repaint()

    def coloured(number):
        block = code(ui).document().findBlockByNumber(number)
        return [block.text()[span.start : span.start + span.length] for span in block.layout().formats()]

    assert coloured(9) == ["value", "${a}"] and coloured(6) == [] and not ui.sheet.unsaved


def test_find_and_replace(ui):
    ui.press("Ctrl+Home", "Ctrl+F")
    ui.type("TYPE: set")
    ui.press("Return")
    assert ui.window.desk.source.finder.count.text() == "2 of 2" and code(ui).textCursor().blockNumber() == 8
    ui.fill("Replace with", "type:  set")
    ui.click("Replace")
    assert ui.sheet.text.count("type:  set") == 1
    ui.fill("Find", "value")
    ui.fill("Replace with", "\\1")
    ui.click("Replace all")
    assert ui.sheet.text.count("\\1:") == 2
    ui.click(code(ui))
    ui.press("Ctrl+Z", "Ctrl+Z")
    assert ui.sheet.text == FLOW


def test_tab_shifts_the_selected_lines(ui):
    ui.press("Ctrl+End", "Shift+Up", "Shift+Up", "Shift+Up", "Tab")
    assert ui.sheet.text.endswith("      - id: b\n        type: set\n        value: ${a}\n")
    ui.press("Shift+Backtab")
    assert ui.sheet.text == FLOW


def test_a_bom_and_crlf_outlive_typing(open_flow, tmp_path):
    written = ("\ufeff" + FLOW.replace("\n", "\r\n")).encode()
    ui = split(open_flow(written, PLACES))
    ui.press("Ctrl+Home", "Down", "End")
    ui.type("!")
    ui.press("Return")
    ui.type("# new")
    ui.press("Ctrl+S")
    assert (tmp_path / "flow.yaml").read_bytes() == written.replace("程".encode(), "程!\r\n  # new".encode())


def test_pinyin_is_undisturbed(ui):
    ui.press("Ctrl+End", "Left")
    ui.compose("ni")
    ui.compose("hao", "你")
    pause(350)
    assert QApplication.focusWidget().textCursor().block().layout().preeditAreaText() == "hao"
    ui.compose("", "好")
    assert ui.data("b")["value"] == "${a}你好"


def test_any_typing_maps_onto_the_file_and_leaves_its_other_bytes():
    rng = random.Random(7)
    for _ in range(500):
        pieces = rng.choices(["a", "\r\n", "\n", "茶", "😀", " "], k=rng.randrange(12))
        shown = Shown(rng.choice(["", "\ufeff"]) + "".join(pieces))
        start = rng.randint(0, len(shown.text))
        typed = Splice(start, shown.text[start : start + rng.randrange(3)], rng.choice(["", "x", "\n"]))
        real = shown.real_splice(typed)
        assert Shown(real.apply(shown.real)).text == typed.apply(shown.text)
        assert Shown("." + real.old).text[1:] == typed.old


def test_keys_never_edit_yaml_that_is_out_of_sight(ui):
    ui.press("Ctrl+End", "Ctrl+K", "Ctrl+1", "Escape")
    assert not code(ui).isVisible() and not code(ui).hasFocus()
    code(ui).setFocus()
    ui.type("#")
    ui.press("Ctrl+2")
    assert code(ui).text() == ui.sheet.text == FLOW


def test_a_picker_gives_no_focus_back_to_a_file_that_was_left(ui, tmp_path):
    (tmp_path / "other.yaml").write_text(FLOW, "utf-8")
    left = code(ui)
    ui.press("Ctrl+K")
    ui.window.workspace.open("other.yaml")
    ui.press("Escape")
    assert QApplication.focusWidget() is not left and QApplication.focusWidget().isVisible()
