from support.driver import until
from support.exports import code, export, llm, saved, start


def test_an_import_opens_with_its_report_and_a_left_node_is_a_click_away(open_flow, tmp_path_factory):
    script = code("function main() {}", {}) | {"code_language": "javascript", "title": "<b>脚本</b>"}
    file = saved(tmp_path_factory.mktemp("exports"), export({"start": start(), "js": script, "ask": llm()}))
    editor = open_flow("workflow: {id: first, nodes: []}")
    for name in ("export/workflow.yaml", "export_2/workflow.yaml"):
        editor.activate()
        editor.command("Import from Dify")
        editor.choose_path(file)
        until(lambda name=name: editor.sheet.name == name and editor.window.inspector.deck.form)
    card = editor.window.inspector.deck.form
    assert "Converted 2 of 3 nodes" in editor.words(card)
    assert "DEEPSEEK_API_KEY" in editor.words(card)
    editor.click(editor.find("b_脚本_b", card))
    assert editor.sheet.selected_nodes == ["b_脚本_b"]
    until(lambda: [problem.code for problem in editor.sheet.problems] == ["unconverted"])


def test_a_file_of_another_kind_is_refused_in_words(open_flow, tmp_path):
    editor = open_flow("workflow: {id: first, nodes: []}")
    editor.command("Import from Dify")
    editor.choose_path(tmp_path / "flow.yaml")
    until(lambda: "Nothing was imported" in editor.message)
