"""Which nodes run, and what they see."""

ON_BOTH_HOSTS = True


async def test_edges_come_from_references_and_not_from_list_order(bench):
    result = await bench.run("""
        - {id: c, type: tool, tool: read, args: {name: c}, after: b}
        - {id: b, type: tool, tool: read, args: {name: b, value: "${a}"}}
        - {id: a, type: tool, tool: read, args: {name: a, value: 1}}
    """)
    assert bench.calls == ["a", "b", "c"] and result.outputs == {"c": None}


async def test_a_branch_never_waits_for_an_unrelated_one_and_a_join_runs_once(bench):
    run = bench.run("""
        - {id: slow, type: tool, tool: read, args: {name: slow, hold: true, value: 1}}
        - {id: a, type: tool, tool: read, args: {name: a, value: 2}}
        - {id: b, type: tool, tool: read, args: {name: b, value: "${a}"}}
        - {id: both, type: tool, tool: read, args: {name: both, value: "${slow ?? b}"}}
    """)
    await bench.called("b")
    assert "both" not in bench.calls
    bench.release("slow")
    assert (await run).outputs == {"both": 1} and bench.counts["both"] == 1


async def test_skips_spread_with_their_reasons_and_joins_need_one_live_operand(bench):
    result = await bench.run("""
        nodes:
          - {id: data, type: set, value: 1}
          - {id: c, type: condition, if: "${data} > 1", then: [yes, routed], else: no}
          - {id: yes, type: set, value: y}
          - {id: no, type: set, value: n}
          - {id: routed, type: set, value: "${data ?? 0}", after_any: [data, no]}
          - {id: later, type: set, value: "${yes}"}
          - {id: either, type: set, value: "${later ?? no}"}
          - {id: literal, type: set, value: "${yes ?? 'none'}"}
          - {id: any, type: set, value: 1, after_any: [yes, no]}
          - {id: neither, type: set, value: 1, after_any: [yes, later]}
        outputs: {either: "${either}", literal: "${literal}", gone: "${later}", fixed: [1]}
    """)
    assert result.outputs == {"either": "n", "literal": "none", "fixed": [1]}
    spans = bench.project.trace(result.run_id).spans
    assert {path: spans[path].end.note for path, status in result.nodes.items() if status == "skipped"} == {
        "yes": "route not taken: c.then",
        "routed": "route not taken: c.then",
        "later": "yes was skipped",
        "neither": "later was skipped, yes was skipped",
    }


async def test_join_all_and_any(bench):
    result = await bench.run("""
        - {id: c, type: condition, if: true, then: [all, any]}
        - {id: d, type: condition, if: false, then: [all, any]}
        - {id: all, type: set, value: 1, join: all}
        - {id: any, type: set, value: 2, join: any}
    """)
    assert result.outputs == {"any": 2}


async def test_an_error_route_sees_the_message_and_other_dependants_are_skipped(bench):
    result = await bench.run("""
        - {id: a, type: tool, tool: read, args: {failures: 9}, on_error: handle}
        - {id: b, type: tool, tool: read, args: {failures: 9}, on_error: handle}
        - {id: c, type: set, value: "${trigger.absent}", on_error: continue}
        - {id: handle, type: set, value: "${a.error}"}
        - {id: tell, type: set, value: "${handle}: ${b.error}"}
        - {id: next, type: set, value: "${a}"}
        - {id: fallback, type: set, value: "${c ?? 0}"}
    """)
    assert result.status == "succeeded" and result.nodes["next"] == "skipped"
    assert result.outputs == {"tell": "out of stock: out of stock", "fallback": 0}


async def test_a_failure_cancels_reads_lets_writes_finish_and_withdraws_approvals(bench):
    run = bench.run("""
        - {id: look, type: tool, tool: read, args: {name: look, hold: true}}
        - {id: send, type: tool, tool: pay, args: {name: send, hold: true}}
        - {id: next, type: tool, tool: pay, args: {name: next}, after: send}
        - {id: gate, type: approval, message: Go}
        - {id: bad, type: tool, tool: read, args: {name: bad, hold: true, failures: 1}}
    """)
    await bench.called("look", "send", "bad")
    bench.release("bad")
    async for event in run:
        if event.path == "look" and getattr(event, "status", "") == "cancelled":
            bench.release("send")
    result = await run
    assert (result.status, result.error, result.pending) == ("failed", "bad: out of stock", [])
    assert result.nodes == {
        "look": "cancelled",
        "send": "succeeded",
        "next": "skipped",
        "gate": "cancelled",
        "bad": "failed",
    }
    assert bench.finished == ["send"]


async def test_a_failure_in_a_body_names_its_path_and_stops_at_an_error_route(bench):
    flow = """
        - id: each
          type: loop
          over: [0, 9, 0]
          max_iterations: 3
          nodes: [{id: a, type: tool, tool: read, args: {failures: "${item}"}}]
          on_error: %s
        - {id: tell, type: set, value: "${each.error}"}
    """
    assert (await bench.run(flow % "null")).error == "each[1]/a: out of stock"
    handled = await bench.run(flow % "tell")
    assert handled.outputs == {"tell": "each[1]/a: out of stock"} and "each[2]/a" not in handled.nodes


async def test_a_body_reads_outward_and_leaves_out_skipped_items(bench):
    result = await bench.run("""
        - id: rows
          type: parallel
          over: [1, 2, 3]
          as: row
          nodes:
            - {id: odd, type: condition, if: "${row} % 2 == 1", then: cells}
            - id: cells
              type: loop
              over: [a, b]
              max_iterations: 2
              nodes: [{id: cell, type: set, value: "${prefix}${row}${item}${index}"}]
        - {id: prefix, type: tool, tool: read, args: {value: "#"}}
    """)
    assert result.outputs == {"rows": [["#1a0", "#1b1"], ["#3a0", "#3b1"]]}
    assert result.nodes["rows[2]/cells[1]/cell"] == "succeeded"


async def test_an_outer_skip_skips_only_the_inner_node_that_reads_it(bench):
    result = await bench.run("""
        - {id: c, type: condition, if: false, then: outer}
        - {id: outer, type: set, value: 1}
        - id: both
          type: parallel
          nodes: [{id: a, type: set, value: "${outer}"}, {id: b, type: set, value: 2}]
    """)
    assert result.outputs == {"both": [2]} and result.nodes["both/a"] == "skipped"


async def test_data_is_never_expanded(bench):
    text = "${trigger.text} $${x} ' or true"
    result = await bench.run(
        """
        - {id: a, type: tool, tool: read, args: {value: "${trigger.text}"}}
        - {id: b, type: set, value: "<${a}>"}
        - {id: c, type: condition, if: "${a} == 'x'"}
        """,
        text=text,
    )
    assert result.outputs == {"b": f"<{text}>", "c": False}


async def test_a_reference_in_a_numeric_field_is_checked_when_it_is_filled_in(bench):
    flow = '- {id: a, type: tool, tool: read, args: {failures: 1}, retry: "${trigger.n}"}'
    assert (await bench.run(flow, n=1)).status == "succeeded"
    error = (await bench.run(flow, n="many")).error
    assert error.startswith("a: 'retry' is text, but must be a whole number") and "many" in error


async def test_a_missing_key_in_an_output_fails_the_run(bench):
    result = await bench.run('nodes: [{id: a, type: set, value: {x: 1}}]\noutputs: {total: "${a.y}"}')
    assert result.status == "failed" and "'total'" in result.error and "no key 'y'" in result.error
