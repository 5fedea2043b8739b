import pytest

from diffing.samples import REFUND, changes, codes, edited, edits, files
from plait.diffing.changes import Edit
from plait.diffing.phrasing import pieces_of
from support.bench import workflow_text


def test_moving_every_node_renaming_one_and_changing_a_line_is_one_rename_and_one_line(diff):
    new = edited(REFUND, "id: find", "id: lookup", "${find.", "${lookup.", "short and friendly", "short")
    layouts = [{"flow.layout.json": f'{{"draft": {{"x": {x}, "y": 0}}}}'} for x in (0, 500)]
    found = diff(files(flow=REFUND) | layouts[0], files(flow=new) | layouts[1])
    assert list(changes(found)) == ["lookup", "draft"]
    assert changes(found)["lookup"]["renamed_from"] == "find"
    old, new = edits(found).pop("draft.prompt")
    assert [piece for piece in pieces_of(Edit("", old, new)) if piece.side != "both"] == [
        ("and friendly ", "old")
    ]
    assert (len(edits(found)), found["safety"]) == (1, [])


@pytest.mark.parametrize(
    "pairs",
    [
        ("then: [review]", "then: review"),
        ("${find.total} > 100", "${find.total>100}"),
        ("${find.total} > 100", "${ find['total'] }  >  100"),
        ("The total is ${find.total}", 'The total is ${ find["total"] }'),
        ("order: string", "order: {type: string}"),
        ("budget: 2", "budget: {cost_usd: 2.0}\n    timeout: 600"),
        ("type: approval,", "type: approval, editable: false, else: [], retry: 0, description: null,"),
    ],
)
def test_another_way_to_write_the_same_is_no_change(diff, pairs):
    assert diff(REFUND, edited(REFUND, *pairs))["files"] == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("value: 1", "value: true"),
        ("value: 1", "value: '1'"),
        ("value: null", "value: ''"),
        ("value: [1, 2]", "value: [2, 1]"),
        ("value: [a, b]", "value: [a, b, b]"),
        ("value: 'a b'", "value: 'a  b'"),
        ("value: '${trigger.a}'", "value: '$${trigger.a}'"),
        ("value: '${trigger.a}'", "value: '${trigger.a} '"),
        ("value: '${1 in [\"a\"]}'", "value: '${1 in [\"b\"]}'"),
        ("value: {}", "value: {a: null}"),
        ("value: 1", "value: 1, on_error: continue"),
    ],
)
def test_a_small_real_change_is_found_and_shown(diff, old, new):
    sides = [f"- {{id: a, type: set, {fields}}}" for fields in (old, new)]
    (edit,) = changes(diff(*sides))["a"]["edits"]
    assert any(piece.side != "both" and piece.text.strip() for piece in pieces_of(Edit(**edit)))


def test_chinese_is_compared_character_by_character():
    pieces = pieces_of(
        Edit(
            "prompt", "只有损坏的商品才退款，请用 English 回答。", "只有发错的商品才退款，请用 Chinese 回答。"
        )
    )
    assert [piece.text for piece in pieces if piece.side != "both"] == ["损坏", "发错", "English", "Chinese"]


def test_one_word_in_a_long_prompt_is_shown_with_little_around_it():
    old = "\n".join(f"Rule {number}: be exact about the order." for number in range(3000))
    pieces = pieces_of(Edit("prompt", old, old.replace("1500: be exact", "1500: be vague")))
    assert [piece.text for piece in pieces if piece.side != "both"] == ["exact", "vague"]
    assert sum(len(piece.text) for piece in pieces) < 200


def test_nodes_are_added_removed_rerouted_and_renamed_while_edited(diff):
    new = edited(
        REFUND,
        *("credit, type: tool, tool: shop.credit, side_effect: write", "skip, type: set, value: 0"),
        *(
            "else: [credit]",
            "else: [skip]",
            "id: draft",
            "id: 回复",
            "${draft}",
            "${回复}",
            "friendly",
            "kind",
        ),
    )
    found = diff(REFUND, new)
    statuses = {name: change["status"] for name, change in changes(found).items()}
    assert statuses == {"回复": "changed", "large": "changed", "skip": "added", "credit": "removed"}
    assert changes(found)["回复"]["renamed_from"] == "draft"
    assert edits(found)["large.else"] == (["credit"], ["skip"])


def test_another_tool_under_another_name_is_no_rename(diff):
    node = "- {{id: {0}, type: tool, tool: shop.{0}, args: {{a: 1, b: 2, c: 3, d: 4}}}}"
    found = changes(diff(node.format("mail"), node.format("wipe")))
    assert (found["mail"]["status"], found["wipe"]["status"]) == ("removed", "added")


def test_a_node_that_changes_frames_has_moved(diff):
    a, b = "{id: a, type: set, value: 1}", "{id: b, type: set, value: 2}"
    found = diff(
        f"- {a}\n- {{id: p, type: parallel, nodes: [{b}]}}", f"- {{id: p, type: parallel, nodes: [{b}, {a}]}}"
    )
    assert {name: change["moved"] for name, change in changes(found).items()} == {
        "a": {"old": None, "new": "p"}
    }


def test_the_order_of_nodes_counts_where_it_orders_the_results(diff):
    node = "{{id: {}, type: set, value: 0}}"
    frame = "- {{id: p, type: parallel, nodes: [" + f"{node}, {node}" + "]}}"
    assert edits(diff(frame.format(*"ab"), frame.format(*"ba"))) == {
        "p.order of results": (["a", "b"], ["b", "a"])
    }


def test_inputs_and_outputs_are_renamed_and_changed(diff):
    new = edited(
        REFUND,
        "{order: string}",
        "{订单: string, limit: integer}",
        "trigger.order",
        "trigger.订单",
        "reply:",
        "answer:",
    )
    found = changes(diff(REFUND, new))
    assert {
        name: (one["subject"], one["status"], one.get("renamed_from")) for name, one in found.items()
    } == {
        "订单": ("input", "changed", "order"),
        "limit": ("input", "added", None),
        "answer": ("output", "changed", "reply"),
    }


def test_a_routers_labelled_routes_follow_a_rename_and_show_a_change(diff):
    old = """
        - {id: r, type: router, input: x, routes: {billing: {examples: [bill], then: [a, m]}}, default: []}
        - {id: a, type: set, value: 1}
        - {id: m, type: set, value: 2}
    """
    found = diff(old, edited(old, "[a, m]", "[z, m]", "id: a,", "id: z,", "[bill]", "[bill, 发票]"))
    assert edits(found) == {"r.routes.billing.examples": (["bill"], ["bill", "发票"])}


def test_a_moved_file_is_followed_and_so_is_the_path_to_it(diff):
    part = workflow_text("- {id: a, type: set, value: 1}").replace("id: flow", "id: part")
    old, new = (
        files(flow=f"- {{id: call, type: workflow, path: {p}}}") | {p: part} for p in ("a.yaml", "x/b.yaml")
    )
    (file,) = diff(old, new)["files"]
    assert (file["file"], file["renamed_from"], file["changes"]) == ("x/b.yaml", "a.yaml", [])


def test_a_caller_that_a_change_breaks_is_named(diff):
    caller, part = (
        "- {id: call, type: workflow, path: part.yaml, args: {x: 1}}",
        "inputs: {x: integer}\nnodes: []",
    )
    found = diff(files(flow=caller, part=part), files(flow=caller, part=part.replace("x:", "y:")))
    assert [(one["code"], one["file"]) for one in found["safety"]] == [("invalid", "flow.yaml")]


def test_a_version_with_errors_is_still_compared(diff):
    found = diff(REFUND, edited(REFUND, ", then: [refund]", "", "review.data.amount", "find.total"))
    assert codes(found) == ["approval-lost", "invalid"]
    assert [problem["code"] for problem in found["files"][0]["problems"]] == ["unguarded-destructive"]
    assert edits(found)["review.then"] == (["refund"], None)


@pytest.mark.parametrize("broken", [b"workflow:\n  id: a\n<<<<<<< HEAD\n  nodes: [", b"workflow: \xff"])
def test_a_side_that_cannot_be_read_says_where_and_the_other_files_are_compared(diff, broken):
    good, bad = (
        files(flow=REFUND, other="- {id: a, type: set, value: 1}"),
        files(other="- {id: a, type: set, value: 2}"),
    )
    bad["flow.yaml"] = broken
    found = diff(good, bad)
    assert (codes(found), edits(found)) == (["invalid"], {"a.value": (1, 2)})
    assert found["files"][0]["problems"][0]["code"] == "syntax"
    found = diff(bad, good)
    assert found["files"][0]["old_problems"][0]["line"]
    assert codes(found) == ["new-write", "new-write"]


def test_a_project_inside_the_folder_is_read_with_its_own_settings(diff):
    sides = [{"inner/plait.yaml": f"mcp: {{servers: {{s: {{type: stdio, command: {c}}}}}}}"} for c in "ab"]
    assert [(one["code"], one["file"]) for one in diff(*sides)["safety"]] == [
        ("server-changed", "inner/plait.yaml")
    ]
