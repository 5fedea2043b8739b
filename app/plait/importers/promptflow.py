"""Converts a Prompt flow graph.

There a node with `activate` runs if that holds. Any other runs unless all that it reads was passed over.
"""

import ast
import re
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import msgspec

from plait.importers import jinja
from plait.importers.cases import ALWAYS
from plait.importers.connections import Connections
from plait.importers.drafting import START, Draft, Exit, Step, slug
from plait.importers.expressions import Unconvertible, Value, keyed, literal, plain
from plait.importers.promptflow_code import Code
from plait.importers.promptflow_graph import REFERENCE, Flow, Node, chosen_variant, nodes_in, parsed, read_by
from plait.importers.secrets import MARK, Secrets
from plait_engine.errors import Invalid, listed
from plait_engine.language import tr
from plait_engine.values import Json

FILE = "flow.dag.yaml"

_ROLE = re.compile(r"^\s*#?\s*(system|user|assistant|function|tool)\s*:\s*\n", re.IGNORECASE | re.MULTILINE)
_TURNS = re.compile(
    r"\{%-?\s*for\s+\w+\s+in\s+(\w+)\s*-?%\}(?:(?!\{%).)*\{%-?\s*endfor\s*-?%\}\n?", re.DOTALL
)
_OPENS, _CLOSES = (re.compile(rf"\{{%[-+]?\s*{end}(?:for|if)\b") for end in ("", "end"))
_TYPES = {"int": "integer", "double": "number", "bool": "boolean", "list": "array", "object": "object"}
_OPTIONS = ("top_p", "stop", "seed", "presence_penalty", "frequency_penalty", "logit_bias", "response_format")
_AS_EXCHANGES = """\
def main(history):
    return [
        {{"inputs": {{{question!r}: asked["content"]}}, "outputs": {{{answer!r}: said["content"]}}}}
        for asked, said in zip(history[::2], history[1::2])
    ]
"""


def recognises(flow: Json) -> bool:
    nodes = flow.get("nodes") if isinstance(flow, dict) else None
    return isinstance(nodes, list) and any(
        isinstance(node, dict) and "name" in node and ("source" in node or "use_variants" in node)
        for node in nodes
    )


def convert(given: Json, file: Path, connections: Connections, refused: dict[str, str]) -> Draft:
    folder, secrets = file.resolve().parent, Secrets(connections.variables)
    try:
        given = secrets.removed_from(secrets.defused(given), slug(folder.name, "flow"))
        nodes = [chosen_variant(given, node) for node in given["nodes"]]
        flow = msgspec.convert(given | {"nodes": nodes}, Flow)
        order = list(
            TopologicalSorter({node.name: read_by(node, flow) for node in flow.nodes}).static_order()
        )
    except (msgspec.ValidationError, CycleError, LookupError, TypeError, AttributeError) as fault:
        cause = tr(" Its nodes read each other in a circle.") if isinstance(fault, CycleError) else ""
        cause = f" {str(fault).replace('`$.', '`')}." if isinstance(fault, msgspec.ValidationError) else cause
        raise Invalid.because(
            "bad-value", tr("This flow is damaged.{cause} Mend it first.", cause=cause), str(file)
        ) from None
    draft = Draft(flow.name or folder.name, connections, secrets)
    draft.source, draft.description, draft.count = "Prompt flow", flow.description or "", len(order)
    if given.get("node_variants"):
        draft.remark(None, tr("Only each node's default variant was kept."))
    if names := given.get("environment_variables"):
        draft.remark(
            None,
            tr(
                "Code no longer finds these in its environment: {names}.", names=listed(list(map(str, names)))
            ),
        )
    conversion = _Conversion(flow, draft, Code(draft, folder))
    by_name = {node.name: (node, raw) for node, raw in zip(flow.nodes, nodes, strict=True)}
    for name in order:
        conversion.convert(*by_name[name], refused.get(name))
    conversion.add_outputs()
    # A secret that was found in a later file may stand in an earlier one too.
    draft.files = secrets.everywhere(draft.files)
    for step in draft.steps:
        step.fields = secrets.everywhere(step.fields)
    return draft


class _Conversion:
    def __init__(self, flow: Flow, draft: Draft, code: Code) -> None:
        self.flow, self.draft, self.code = flow, draft, code
        self.steps: dict[str, Step] = {}
        self.inputs: dict[str, Value] = {}
        self.entry: list[Exit] = []
        self.name = self.origin = self.history = self.question = ""
        self.exchanges: Step | None = None
        for name, given in (flow.inputs or {}).items():
            self.add_input(name, given)

    def add_input(self, name: str, given: dict[str, Json]) -> None:
        if given.get("is_chat_history") or (name == "chat_history" and given.get("type") == "list"):
            self.history, self.draft.inputs["history"] = name, {"type": "array", "default": []}
            return
        self.question = name if given.get("is_chat_input") else self.question
        new, kind = (
            "message" if given.get("is_chat_input") else name,
            _TYPES.get(given.get("type", ""), "string"),
        )
        kept = {key: given[key] for key in ("description", "enum", "default") if given.get(key) is not None}
        if "default" in kept:
            kept["default"] = parsed(kept["default"], kind)
        self.draft.inputs[new] = {"type": kind, **kept} if kept else kind
        self.inputs[name] = Value.of(keyed("trigger", new), type=kind)

    def add_outputs(self) -> None:
        for name, given in (self.flow.outputs or {}).items():
            with suppress(Unconvertible):
                key = "answer" if given.get("is_chat_output") else name
                self.draft.outputs[key] = self.filled(given.get("reference"), ALWAYS)
                continue
            self.draft.remark(
                None, tr("The output '{name}' was dropped, since it reads what the flow lacks.", name=name)
            )

    def value(self, given: Json) -> Value | None:
        """None for a constant."""
        if not (found := REFERENCE.fullmatch(given) if isinstance(given, str) else None):
            return None
        first, *keys = found[2].split(".")
        if found[1] in ("inputs", "flow"):
            value = self.as_exchanges() if first == self.history else self.inputs.get(first)
        else:
            value = self.steps[found[1]].value() if found[1] in self.steps else None
        if value is None:
            raise Unconvertible(
                tr("It reads {found}.{first}, which the flow does not have.", found=found[1], first=first)
            )
        for key in keys:
            name, bracket, rest = key.partition("[")
            value = value.through(keyed("{}", name) + bracket + rest, "")
        return value

    def filled(self, given: Json, runs: int, fallback: str = "null") -> Json:
        value = self.value(given)
        return plain(given) if value is None else self.draft.read(value, runs, fallback)

    def as_exchanges(self) -> Value:
        """The conversation in the shape that Prompt flow gives it."""
        if self.exchanges not in self.draft.steps:
            answer = next(
                (n for n, one in (self.flow.outputs or {}).items() if one.get("is_chat_output")), "answer"
            )
            fields: dict[str, Json] = {"type": "code", "side_effect": "readonly"}
            fields["args"] = {"history": "${trigger.history}"}
            fields["code"] = _AS_EXCHANGES.format(question=self.question or "question", answer=answer)
            self.exchanges = self.draft.add(
                self.draft.steps, self.draft.claim(self.history), fields, "", [START]
            )
        assert self.exchanges is not None
        return self.exchanges.value()

    def add(self, fields: dict[str, Json], suffix: str = "") -> Step:
        name = self.draft.claim(f"{self.name}_{suffix}") if suffix else self.name
        step = self.draft.add(self.draft.steps, name, fields, self.origin, self.entry)
        self.entry = [step.done]
        return step

    @property
    def runs(self) -> int:
        return self.draft.runs_of(self.entry)

    def convert(self, node: Node, original: Json, refusal: str | None) -> None:
        self.name, self.origin = self.draft.claim(node.name), node.name
        sources = nodes_in(list((node.inputs or {}).values()), self.flow)
        self.entry = [self.steps[name].done for name in sources] or [START]
        if node.activate:
            with suppress(Unconvertible):
                self.activate(node.activate)
            if not self.entry[0].route:
                refusal = refusal or tr("Its 'activate' compares what Plait cannot.")
        count, entry = len(self.draft.steps), self.entry
        try:
            if refusal or node.skip:
                raise Unconvertible(
                    refusal or tr("It has a 'skip' rule, which Prompt flow itself has dropped.")
                )
            if node.source.get("type", "code") != "code" or node.type not in ("python", "llm", "prompt"):
                raise Unconvertible(
                    tr(
                        "It is the packaged tool {tool}, which is not in the flow.",
                        tool=node.source.get("tool"),
                    )
                )
            self.steps[node.name] = self.add(
                {"python": self.python, "llm": self.llm}.get(node.type, self.prompt)(node)
            )
        except Unconvertible as reason:
            del self.draft.steps[count:]
            self.entry = entry
            self.steps[node.name] = self.add(
                {"type": "unconverted", "reason": str(reason), "original": original}
            )
            self.draft.leave(self.name, str(reason))

    def activate(self, rule: dict[str, Json]) -> None:
        value, wanted = self.value(rule.get("when")), literal(rule.get("is"))
        reference = f"${{{value.options[0].code}}}" if value else literal(rule.get("when"))
        test = f"{reference} == {wanted}"
        step = next((step for step in self.draft.steps if step.fields.get("if") == test), None)
        if step is None:
            self.entry = [self.steps[name].done for name in nodes_in([rule.get("when")], self.flow)] or [
                START
            ]
            step = self.add({"type": "condition", "if": test}, "wanted")
        taken = (way for other in self.draft.steps for way in other.entry if way.node is step and way.route)
        self.entry = [next(taken, None) or Exit(step, self.draft.cases.split(step.runs)[0], ("then",))]

    def python(self, node: Node) -> dict[str, Json]:
        file, function, only_reads = self.code.adopt(str(node.source.get("path")), self.name)
        names = [argument.arg for argument in function.args.args]
        defaults = dict(zip(reversed(names), reversed(function.args.defaults), strict=False))
        args, kinds = {}, {one.arg: _kind_of(one.annotation) for one in function.args.args}
        for name, given in (node.inputs or {}).items():
            if given is None or given == "":  # A field left blank, so the parameter's default holds.
                continue
            if name in kinds and not self.value(given):
                given = parsed(given, kinds[name])
            if MARK.search(str(given)):
                raise Unconvertible(
                    tr("Its input '{name}' held a secret, which Plait does not pass to code.", name=name)
                )
            # In place of a node that was passed over, a parameter gets its default.
            fallback = "null"
            with suppress(ValueError, Unconvertible):
                fallback = literal(ast.literal_eval(defaults[name])) if name in defaults else fallback
            filled = self.filled(given, self.runs, fallback)
            args[name] = [filled] if node.aggregation and self.value(given) else filled
        if node.aggregation:
            self.draft.remark(
                self.name,
                tr("It summed up a whole batch, and now sees one run. For a batch, use plait eval."),
            )
        fields: dict[str, Json] = {"type": "code", "file": file}
        return fields | ({"side_effect": "readonly"} if only_reads else {}) | ({"args": args} if args else {})

    def rendered(self, source: str, inputs: dict[str, Json]) -> dict[str, Json]:
        def reference(name: str) -> str:
            given = inputs.get(name, "")
            return str(self.filled(given, self.runs, '""'))

        text = jinja.as_text(re.sub(r"(?<=#\})\n", "", source), reference)
        if text is not None:
            is_alone = re.fullmatch(r"\$\{[^{}]*\}", text) and re.fullmatch(r"\{\{\s*(\w+)\s*\}\}", source)
            value = self.value(inputs.get(is_alone[1])) if is_alone else None
            return {"type": "set", "value": text + '${""}' * bool(value and value.type != "string")}
        args = {
            name: self.filled(inputs.get(name, ""), self.runs) for name in jinja.arguments_for(source, inputs)
        }
        return jinja.node_for(source, args, keeps_line_ends=False)

    def prompt(self, node: Node) -> dict[str, Json]:
        return self.rendered(self.code.text(str(node.source.get("path"))), node.inputs or {})

    def llm(self, node: Node) -> dict[str, Json]:
        inputs, source = node.inputs or {}, self.code.text(str(node.source.get("path")))
        if calling := [key for key in ("functions", "tools") if inputs.get(key)]:
            raise Unconvertible(
                tr(
                    "It offers {calling} for a later node to call. Use an agent node for both.",
                    calling=listed(calling),
                )
            )
        fields = {"type": "llm", **self.model(node)}
        turns = (
            self.turns(source, inputs)
            if node.api != "completion"
            else [("user", self.text(source, inputs, "prompt"))]
        )
        prompt = turns.pop()[1] if turns[-1][0] == "user" or len(turns) == 1 else ""
        if turns and turns[0][0] == "system":
            fields["system"] = turns.pop(0)[1]
        if turns and turns[-1][0] == "history":
            examples = [{"role": role, "content": text} for role, text in turns[:-1]]
            before = f"{self.add({'type': 'set', 'value': examples}, 'examples').id} + " if examples else ""
            fields["messages"] = f"${{{before}trigger.history}}"
        elif any(role not in ("system", "user", "assistant") for role, _ in turns):
            raise Unconvertible(
                tr("Its prompt has a tool's message, or more messages between the history and the question.")
            )
        elif turns:
            fields["messages"] = [{"role": role, "content": text} for role, text in turns]
        return fields | {"prompt": prompt}

    def model(self, node: Node) -> dict[str, Json]:
        inputs = {key: value for key, value in (node.inputs or {}).items() if value not in (None, "", {}, [])}
        model = inputs.get("deployment_name") or inputs.get("model")
        if not isinstance(model, str) or REFERENCE.fullmatch(model):
            raise Unconvertible(tr("Its model is not written in the flow."))
        numbers = {
            key: parsed(inputs[key], "object")
            for key in ("temperature", "max_tokens", *_OPTIONS)
            if key in inputs
        }
        is_azure = node.provider == "AzureOpenAI" or (node.provider is None and "deployment_name" in inputs)
        options = {key: value for key, value in numbers.items() if key in _OPTIONS and not self.value(value)}
        if options.get("response_format") == {"type": "text"}:
            del options["response_format"]
        name, dropped = self.draft.connections.model(
            "azure" if is_azure else "openai", model, options, self.name
        )
        if dropped := dropped + [key for key in _OPTIONS if self.value(numbers.get(key))]:
            self.draft.remark(
                self.name, tr("These model options were not kept: {dropped}.", dropped=listed(dropped))
            )
        return {"model": name} | {
            k: self.filled(v, self.runs) for k, v in numbers.items() if k not in _OPTIONS
        }

    def turns(self, source: str, inputs: dict[str, Json]) -> list[tuple[str, str]]:
        """The roles are read from the template alone, so no value can begin a message of its own."""

        def history(found: re.Match[str]) -> str:
            is_history = re.fullmatch(
                rf"\$\{{(?:inputs|flow)\.{re.escape(self.history)}\}}", str(inputs.get(found[1]))
            )
            return "\n# function:\n\0\n" if is_history and _ROLE.search(found[0]) else found[0]

        before, *parts = _ROLE.split(_TURNS.sub(history, source))
        if any(len(_OPENS.findall(text)) != len(_CLOSES.findall(text)) for text in (before, *parts)):
            raise Unconvertible(
                tr("A message of its prompt begins inside a Jinja block. Build its 'messages' in code.")
            )
        if not parts:
            self.draft.remark(
                self.name, tr("Its prompt names no roles, so all of it is sent as the user's message.")
            )
            return [("user", self.text(before, inputs, "prompt"))]
        return [
            ("history", "") if text.strip() == "\0" else (role.lower(), self.text(text, inputs, role.lower()))
            for role, text in zip(parts[::2], parts[1::2], strict=True)
        ]

    def text(self, source: str, inputs: dict[str, Json], suffix: str) -> str:
        if re.search(r"!\[\s*image\s*\]\(\s*\{\{", source):
            raise Unconvertible(tr("Its prompt holds a picture. Give that to an llm node under 'images'."))
        fields = self.rendered(source.strip(), inputs)
        return str(fields["value"]) if fields["type"] == "set" else f"${{{self.add(fields, suffix).id}}}"


def _kind_of(annotation: ast.expr | None) -> str:
    is_text = annotation and re.match(r"(?:(?:typing\.)?(?:Optional|Union)\[)?str\b", ast.unparse(annotation))
    return "string" if is_text else "object"
