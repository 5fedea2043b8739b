"""Iterations and loops. What their nodes assign or answer is handed from pass to pass in `previous`."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from plait.importers.cases import When
from plait.importers.dify.conditions import test_of
from plait.importers.dify.variables import ANSWER, Slot, zero
from plait.importers.dify.work import Scope, Work, typed
from plait.importers.drafting import Draft, Exit, Step
from plait.importers.expressions import Unconvertible, Value, combined, joined, keyed, literal, plain
from plait_engine.errors import Failure
from plait_engine.expressions import Variables, compile_expression
from plait_engine.language import tr
from plait_engine.values import Json

_MOST_ITEMS = 10_000
_RESULTS: Slot = ("", "results")


def answer_text(draft: Draft, answers: list[Value], runs: When) -> str:
    """Dify streams each answer that is reached straight after the one before."""
    groups: list[Value] = []
    for answer in answers:
        if groups and draft.cases.exclusive(one.when for one in groups[-1].otherwise(answer).options):
            groups[-1] = groups[-1].otherwise(answer)
        else:
            groups.append(answer)
    return joined([draft.read(group, runs, '""') for group in groups])


class _Body:
    def __init__(self, work: Work, forgives: bool = False) -> None:
        if work.source.parent:
            raise Unconvertible(tr("It is a loop inside another loop."))
        self.work, self.scope, self.runs = work, Scope([], forgives), work.runs
        self.keys: dict[Slot, str] = {}
        self.initial: dict[str, Json] = {}
        self.types: dict[Slot, str] = {}

    def carry(self, slot: Slot, initial: Json, type: str) -> None:
        key = slot[1]
        while key in self.initial:
            key += "_"
        self.keys[slot], self.initial[key], self.types[slot] = key, initial, type

    def carry_what_changes(self) -> None:
        work = self.work
        for inner in work.source.body:
            items = inner.data.get("items") or [
                {"variable_selector": inner.data.get("assigned_variable_selector")}
            ]
            for item in items if inner.type == "assigner" else ():
                owner, name, *_ = [*map(str, item.get("variable_selector") or ()), "", ""]
                if (owner, name) in work.variables.slots and (owner, name) not in self.keys:
                    old = work.value([owner, name])
                    self.carry((owner, name), work.read(old), old.type)
            if inner.type == "answer" and ANSWER not in self.keys:
                self.carry(ANSWER, "", "string")

    @contextmanager
    def converted(self) -> Iterator[Work]:
        """Gives a reader that stands at the end of a pass."""
        work, variables = self.work, self.work.variables
        slots, written = dict(variables.slots), dict(variables.written)
        for slot, key in self.keys.items():
            variables.slots[slot] = Value.of(keyed("previous", key), type=self.types[slot])
        try:
            work.convert_body(work.source, self.scope, self.runs)
            if not self.scope.steps:
                raise Unconvertible(tr("It has no nodes that do anything."))
            yield Work(
                work.source, work.name, self.scope, [Exit(None, self.runs)], variables, work.convert_body
            )
        finally:
            variables.slots, variables.written = slots, written

    def state(self, reader: Work) -> dict[str, Json]:
        state = {key: reader.read(reader.value(list(slot))) for slot, key in self.keys.items()}
        if ANSWER in self.keys:
            state[self.keys[ANSWER]] += answer_text(reader.draft, self.scope.answers, self.runs)
        return state

    def add(self, fields: dict[str, Json]) -> Step:
        step = self.work.add(fields)
        step.body = self.scope.steps
        return step

    def hand_back(self, last: Value) -> None:
        for slot, key in self.keys.items():
            option = last.options[0]
            value = Value.of(keyed(option.code, key), option.when, self.types[slot], option.gap)
            if slot == ANSWER:
                self.work.scope.answers.append(value)
            else:
                self.work.variables.assign(slot, value)


def iteration(work: Work) -> None:
    data, mode = work.data, work.data.get("error_handle_mode") or "terminated"
    body, items = _Body(work, forgives=mode != "terminated"), work.value(data["iterator_selector"])
    over = work.read(items, "[]")
    body.carry_what_changes()
    if body.keys:
        body.carry(_RESULTS, [], "array")
    item = Value.of("item", type=items.type.removeprefix("array").strip("[]"))
    inside = {"item": item, "index": Value.of("index", type="number")}
    work.variables.outputs[work.source.id] = lambda name: inside.get(name, Value())
    with body.converted() as reader:
        result = reader.value(data["output_selector"])
        is_flat = result.type.startswith("array") and data.get("flatten_output", True)
        drops = mode == "remove-abnormal-output" or is_flat
        output: Json = reader.read(result, "[]" if is_flat else "null")
        if mode == "remove-abnormal-output" and not is_flat:
            output = output.replace(" ?? null}", "}")
        elif body.scope.forgives and "??" not in output and not drops:
            output = f"{output[:-1]} ?? null}}"
        if body.keys:
            so_far = reader.value(list(_RESULTS))
            grown = combined(work.draft.cases, "{} + [{}]", so_far, result).options
            rest = so_far.options[0].code + " + [null]" * (not drops)
            results = "${" + " ?? ".join([*(one.code for one in grown), rest]) + "}"
            output = body.state(reader) | {body.keys[_RESULTS]: results}
    if data.get("is_parallel") and not body.keys:
        fields = {"type": "parallel", "over": over, "concurrency": int(data.get("parallel_nums") or 10)}
    else:
        fields = {"type": "loop", "over": over, "max_iterations": _MOST_ITEMS}
    step = body.add(fields | ({"initial": body.initial} if body.keys else {}) | {"output": output})
    value = step.value(f"array[{result.type}]")
    if body.keys:
        key, last = body.keys.pop(_RESULTS), Value.of(f"{step.id}[-1]", step.succeeds, gap="absent")
        body.hand_back(last)
        value = last.key(key, value.type).otherwise(Value.of("[]"))
    work.gives(output=value.through("flatten({})", result.type) if is_flat else value)


def loop(work: Work) -> None:
    """Dify tests the break conditions before the first pass too, and stops without failing at the count."""
    data, body, starts = work.data, _Body(work), dict[Slot, Value]()
    for one in data.get("loop_variables") or ():
        slot, kind = (work.source.id, str(one["label"])), one["var_type"]
        if one.get("value_type") == "variable":
            starts[slot] = work.value(one["value"])
            body.carry(slot, work.read(starts[slot]), kind)
        else:
            given = zero(kind) if one.get("value") in (None, "") else typed(one["value"], kind)
            body.carry(slot, plain(given), kind)
            with suppress(Unconvertible):
                starts[slot] = Value.of(literal(given), type=kind)
    body.carry_what_changes()
    conditions, joiner, count = (
        data.get("break_conditions"),
        data.get("logical_operator"),
        int(data["loop_count"]),
    )
    work.variables.slots |= starts
    passed_by = []
    if conditions and (early := _early_test(work, conditions, joiner)):
        is_over, goes_on = work.branch({"type": "condition", "if": early}, "needless")
        passed_by, work.entry, body.runs = [is_over], [goes_on], goes_on.when
    with body.converted() as reader:
        tests = [test_of(reader, conditions, joiner)] if conditions else []
        tests += [reader.read(reached, "false") for reached in body.scope.breaks]
        output = body.state(reader)
    until = " or ".join([*tests, f"${{index}} == {count - 1}"])
    fields = {"type": "loop", "max_iterations": count, "until": until}
    step = body.add(fields | ({"initial": body.initial} if body.keys else {}) | {"output": output})
    body.hand_back(step.value())
    work.entry += passed_by


def _early_test(work: Work, conditions: Json, joiner: str | None) -> str | None:
    """None if it is sure to be false, or reads what only a pass can give."""
    if not all(work.variables.value(one["variable_selector"], work.source).options for one in conditions):
        return None
    test = test_of(work, conditions, joiner)
    formula = compile_expression(test, lambda *_: None)
    with suppress(Failure):
        if formula and not formula.mentions and not formula.evaluate(Variables()):
            return None
    return test


def loop_end(work: Work) -> None:
    work.scope.breaks.append(work.add({"type": "set", "value": True}).value("boolean"))
