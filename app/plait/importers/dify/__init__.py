"""Converts a Dify export. A Dify node runs once its edges have settled, if any one of them was taken."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from plait.importers.cases import ALWAYS, When
from plait.importers.connections import Connections
from plait.importers.dify import basic, conditions, containers, data, lists, models, people, tools, web
from plait.importers.dify.export import BODY_STARTS, Export, Source, selectors_in
from plait.importers.dify.variables import CONVERSATION, Variables
from plait.importers.dify.work import FAIL_BRANCH, Scope, Work, typed
from plait.importers.drafting import Draft, Exit, slug
from plait.importers.expressions import Unconvertible, Value, keyed, literal
from plait.importers.report import Left
from plait.importers.secrets import Secrets, holds_secret
from plait_engine.errors import Invalid
from plait_engine.language import sayable, tr
from plait_engine.values import Json

_CONVERTERS: dict[str, Callable[[Work], None]] = {
    "start": data.start,
    "trigger-webhook": data.webhook,
    "end": data.end,
    "answer": data.answer,
    "template-transform": data.template,
    "code": data.code,
    "variable-aggregator": data.aggregator,
    "variable-assigner": data.aggregator,  # its old name
    "assigner": data.assigner,
    "document-extractor": data.document_extractor,
    "list-operator": lists.list_operator,
    "if-else": conditions.if_else,
    "llm": models.llm,
    "parameter-extractor": models.parameter_extractor,
    "question-classifier": models.question_classifier,
    "agent": models.agent,
    "tool": tools.tool,
    "knowledge-retrieval": tools.knowledge_retrieval,
    "http-request": web.http_request,
    "iteration": containers.iteration,
    "loop": containers.loop,
    "loop-end": containers.loop_end,
    "human-input": people.human_input,
    **dict.fromkeys(BODY_STARTS, lambda _: None),
}
_ENTRANCES = ("start", "trigger-webhook", "trigger-schedule", "trigger-plugin", "datasource")
_REASONS = {
    "trigger-schedule": sayable("Plait has no schedule of its own: start the run from cron or a scheduler."),
    "trigger-plugin": sayable("It waits for the events of a Dify plugin."),
    "datasource": sayable(
        "It reads documents for Dify's own index. A knowledge base in Plait names its sources."
    ),
    "knowledge-index": sayable(
        "It fills Dify's own index. A knowledge base in Plait indexes its sources itself."
    ),
}
_FEATURES = {
    "opening_statement": sayable("The opening statement was not kept."),
    "sensitive_word_avoidance": sayable("Content moderation was on, and was not kept."),
    "text_to_speech": sayable("Text to speech was on, and was not kept."),
    "speech_to_text": sayable("Speech to text was on, and was not kept."),
    "suggested_questions_after_answer": sayable("Suggested follow-up questions were on, and were not kept."),
}
# Dify's limit for a run, which only a long workflow comes near.
_SECONDS = 1200
_DISPLAY = (
    "selected",
    "title",
    "desc",
    "width",
    "height",
    "isInIteration",
    "isInLoop",
    "iteration_id",
    "loop_id",
)
# What a setting of the wrong shape raises, wherever it is read.
_MALFORMED = (LookupError, TypeError, AttributeError, ValueError, StopIteration)


def recognises(export: Json) -> bool:
    if not isinstance(export, dict):
        return False
    return "model_config" in export or (
        isinstance(export.get("workflow"), dict) and "graph" in export["workflow"]
    )


def convert(given: Json, file: Path, connections: Connections, refused: dict[str, str]) -> Draft:
    secrets = Secrets(connections.variables)
    try:
        given = basic.as_graph(given) if "model_config" in given else dict(given)
        Export(given)
        export = Export(_without_secrets(given, secrets))
    except _MALFORMED as fault:
        cause = f" {fault}" if type(fault) is ValueError else ""
        message = tr("This Dify export is damaged.{cause} Export it again.", cause=cause)
        raise Invalid.because("bad-value", message, str(file)) from None
    draft = Draft(str(export.app.name or file.stem), connections, secrets)
    draft.source, draft.description = "Dify", export.app.description or ""
    draft.places, draft.count = export.places, len(export.nodes)
    _Conversion(export, draft, refused).run()
    return draft


def _without_secrets(given: Json, secrets: Secrets) -> Json:
    workflow = given["workflow"]
    app = (
        slug(str((given.get("app") or {}).get("name")), "").encode("ascii", "ignore").decode().strip("_")
        or "dify"
    )
    given["workflow"] = workflow = secrets.defused(workflow)
    for variable in workflow.get("environment_variables") or ():
        if variable.get("value_type") == "secret" or holds_secret(variable):
            name = secrets.new_name(f"{app}_{variable['name']}")
            secrets.removed_from(variable.get("value"), app)
            secrets.learn(str(variable.get("value") or ""), name)
            variable |= {"value_type": "secret", "value": f"[secret {name}]"}
    for node in workflow["graph"]["nodes"]:
        if node["data"].get("type") == "http-request":
            host = str(node["data"].get("url")).partition("://")[2].partition("/")[0].rpartition("@")[2]
            owner = app if "{" in host or not host else host.removeprefix("api.").removeprefix("www.")
            web.without_secrets(node["data"], partial(_mark, secrets, owner))
    return secrets.removed_from(given, app)


def _mark(secrets: Secrets, owner: str, secret: str, name: str) -> str:
    return secrets.mark(secret, f"{owner}_{name}")


class _Conversion:
    def __init__(self, export: Export, draft: Draft, refused: dict[str, str]) -> None:
        self.export, self.draft, self.refused = export, draft, refused
        self.variables = Variables(export, draft)
        self.done: dict[Source, Work] = {}
        ordered = [inner for node in export.top for inner in (node, *node.body)]
        wishes = {node: slug(str(node.data.get("title") or ""), slug(node.type, "node")) for node in ordered}
        # A second "LLM" must not take the name of the node that is called "LLM 2".
        firsts = {wish: node for node, wish in reversed(wishes.items())}
        self.names = {node: draft.claim(wishes[node]) for node in dict.fromkeys([*firsts.values(), *ordered])}

    def run(self) -> None:
        export, draft, scope = self.export, self.draft, Scope(self.draft.steps)
        if export.app.mode == "advanced-chat":
            self.variables.system("query")
        entrances = (node for kind in _ENTRANCES for node in export.top if node.type == kind)
        self.convert_list(export.top, next(entrances, None), scope, ALWAYS)
        for name in dict.fromkeys(name for ending in scope.endings for name in ending):
            codes = (ending[name].options[0].code for ending in reversed(scope.endings) if name in ending)
            draft.outputs[name] = "${" + " ?? ".join(dict.fromkeys(codes)) + "}"
        if scope.answers:
            draft.outputs["answer"] = containers.answer_text(draft, scope.answers, ALWAYS)
        if export.conversation:
            default = {name: _stored(one.value, one.value_type) for name, one in export.conversation.items()}
            draft.inputs["memory"] = {"type": "object", "default": default}
        changed = [slot for slot in self.variables.written if slot[0] == CONVERSATION]
        if changed:
            draft.outputs["memory"] = {
                slot[1]: draft.read(self.variables.slots[slot], ALWAYS) for slot in changed
            }
        if any(node.body for node in export.top) or sum(node.type == "llm" for node in export.top) > 4:
            draft.timeout = _SECONDS
        for key, words in _FEATURES.items():
            feature = export.features.get(key)
            if feature.get("enabled") if isinstance(feature, dict) else feature:
                draft.remark(None, tr(words))

    def convert_body(self, container: Source, scope: Scope, runs: When) -> None:
        marked = (node for node in container.body if node.type in BODY_STARTS)
        named = self.export.nodes.get(str(container.data.get("start_node_id")))
        self.convert_list(container.body, next(marked, named), scope, runs)

    def convert_list(self, nodes: list[Source], first: Source | None, scope: Scope, runs: When) -> None:
        aside: list[Exit] = []
        for node in nodes:
            entry = [way for source, handle in node.edges for way in self.exits(source, handle)]
            name = self.names[node]
            if node is first:
                entry = [Exit(None, runs)]
            elif not entry:
                entry = aside = aside or [self.never(node, scope, runs)]
            self.convert_node(
                partial(Work, node, name, scope, list(entry), self.variables, self.convert_body)
            )

    def never(self, node: Source, scope: Scope, runs: When) -> Exit:
        """The way into nodes that nothing leads to, which Plait would otherwise start at once."""
        fields = {"type": "condition", "description": "Dify never ran what follows.", "if": False}
        step = self.draft.add(scope.steps, self.draft.claim("unused"), fields, node.id, [Exit(None, runs)])
        self.draft.remark(step.id, tr("Nothing led to the nodes after it, so they never run."))
        return Exit(step, self.draft.cases.split(runs)[0], ("then",))

    def exits(self, source: Source, handle: str) -> list[Exit]:
        work = self.done[source]
        if handle.lower() in work.exits:
            return work.exits[handle.lower()]
        return [] if handle == FAIL_BRANCH else work.entry + work.despite_failure

    def convert_node(self, begin: Callable[[], Work]) -> None:
        work, draft = begin(), self.draft
        node, steps = work.source, work.scope.steps
        last = steps[-1] if steps else None
        slots, left = dict(self.variables.slots), len(draft.left)
        try:
            if node.id in self.refused:
                raise Unconvertible(self.refused[node.id])
            if node.type in _REASONS:
                raise Unconvertible(tr(_REASONS[node.type]))
            if node.type not in _CONVERTERS:
                raise Unconvertible(tr("Plait has nothing like Dify's {type} node.", type=literal(node.type)))
            _CONVERTERS[node.type](work)
        except (Unconvertible, *_MALFORMED) as fault:
            del steps[steps.index(last) + 1 if last else 0 :], draft.left[left:]
            self.variables.slots = slots
            damaged = tr("Its settings are incomplete or damaged.")
            work = self.leave(begin(), str(fault) if isinstance(fault, Unconvertible) else damaged)
        self.done[node] = work
        self.variables.outputs[node.id] = lambda name: work.outputs(name).otherwise(
            work.on_failure.get(name, Value())
        )

    def leave(self, work: Work, reason: str) -> Work:
        original, reads = _settings_of(work.source), {}
        for selector in selectors_in(original):
            # Reading one of the others would add an input that no node needs yet.
            if selector[0] == "sys" and selector[1] not in ("query", "files"):
                continue
            with suppress(Unconvertible):
                if (value := self.variables.value(selector, work.source)).options:
                    reads[".".join(selector)] = work.read(value)
        fields = {"type": "unconverted", "reason": reason, **({"reads": reads} if reads else {})}
        step = work.add(fields | {"original": original})
        work.outputs = lambda name: Value.of(keyed(step.id, name), step.runs)
        work.exits[FAIL_BRANCH] = work.entry
        self.draft.leave(step.id, reason)
        inside = [*work.source.body]
        for inner in inside:
            inside += inner.body
            words = tr(
                "'{title}' is inside it, and was left with it.", title=inner.data.get("title") or inner.type
            )
            self.draft.left.append(Left(step.id, words))
        return work


def _settings_of(node: Source) -> Json:
    settings = {key: value for key, value in node.data.items() if key not in _DISPLAY and value is not None}
    inside = [
        {"id": inner.id, "after": [source.id for source, _ in inner.edges], **_settings_of(inner)}
        for inner in node.body
    ]
    return settings | ({"nodes": inside} if inside else {})


def _stored(value: Json, type: str) -> Json:
    try:
        return typed(value, type)
    except ValueError:
        return value
