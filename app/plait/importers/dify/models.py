"""The nodes that ask a model."""

import re
from collections.abc import Iterable, Iterator

from plait.importers.dify import tools
from plait.importers.dify.data import json_type
from plait.importers.dify.export import REFERENCE
from plait.importers.dify.variables import constant, zero
from plait.importers.dify.work import FILES, Work
from plait.importers.drafting import Exit
from plait.importers.expressions import Unconvertible, Value, keyed, literal, plain
from plait_engine.errors import listed
from plait_engine.language import tr
from plait_engine.values import Json, from_json
from plait_nodes.router import Router

_TOKEN_LIMITS = (
    "max_tokens",
    "max_output_tokens",
    "max_tokens_to_sample",
    "max_completion_tokens",
    "num_predict",
)
_UPLOADS = ["sys", "files"]
_STRATEGIES = ("function_calling", "ReAct", "mcp_sse_function_calling", "mcp_sse_ReAct")


def _model(work: Work, settings: Json) -> dict[str, Json]:
    given = settings.get("completion_params") or {}
    options = {key: value for key, value in given.items() if value not in (None, "", [])}
    fields: dict[str, Json] = {}
    for key in ("temperature", *_TOKEN_LIMITS):
        if key in options:
            fields["temperature" if key == "temperature" else "max_tokens"] = options.pop(key)
    # The other nodes ask for a format of their own, which this one would override.
    is_plain = work.source.type == "llm" and not work.data.get("structured_output_enabled")
    if options.get("response_format") == "text":
        del options["response_format"]
    elif options.get("response_format") == "json_object" and is_plain:
        options["response_format"] = {"type": "json_object"}
    if not (model := settings.get("name") or settings.get("model")):
        raise Unconvertible(tr("No model is chosen for it."))
    name, dropped = work.draft.connections.model(settings["provider"], str(model), options, work.name)
    if dropped:
        work.remark(tr("These model options were not kept: {dropped}.", dropped=listed(dropped)))
    return {"model": name, **fields}


def _history(work: Work, memory: Json) -> Value | None:
    """A window counts exchanges."""
    if not memory or work.variables.export.app.mode == "workflow":
        return None
    history, window = work.variables.system("history"), memory.get("window") or {}
    size = int(window.get("size") or 0) if window.get("enabled") else 0
    return history.through(f"slice({{}}, -{2 * size})", history.type) if size else history


def _kinds_of_file(work: Work, selector: list[str]) -> list[str]:
    """What the app lets its user put into a file variable."""
    export = work.variables.export
    if selector[-1] == "sys.files" or selector == _UPLOADS:
        uploads = export.features.get("file_upload") or {}
        if uploads.get("enabled"):
            return uploads.get("allowed_file_types") or ["image"]
        return ["image"] if (uploads.get("image") or {}).get("enabled") else []
    source = export.nodes.get(selector[0])
    fields = source.data.get("variables") or () if source and source.type == "start" else ()
    field: Json = next((one for one in fields if one["variable"] == selector[1]), {})
    return field.get("allowed_file_types") or ["unknown"]


def _images(work: Work, named: Iterable[list[str]] = ()) -> dict[str, Json]:
    """`named` are the files that a prompt names. Dify sends their content, with or without vision."""
    vision = work.data.get("vision") or {}
    seen = (vision.get("configs") or {}).get("variable_selector") or _UPLOADS
    selectors = [list(map(str, seen))] if vision.get("enabled") else []
    for selector in named:
        if selector == _UPLOADS:  # Dify's default question names these, even for a model that cannot see.
            if selector not in selectors and _kinds_of_file(work, selector):
                work.remark(tr("The files that a user attaches are not sent to its model."))
        elif _kinds_of_file(work, selector) != ["image"]:
            raise Unconvertible(
                tr(
                    "Its prompt holds the file '{selector}', and Plait sends a model only text and "
                    "pictures. Read the file with file.extract first.",
                    selector=selector[-1],
                )
            )
        elif selector not in selectors:
            selectors.append(selector)
    files = [work.value(selector) for selector in selectors if _kinds_of_file(work, selector)]
    if len(files) > 1:
        raise Unconvertible(
            tr("It shows its model the pictures of several variables. Join them under 'images'.")
        )
    return {"images": work.read(files[0], "[]")} if files and files[0].options else {}


def _without_files(work: Work, text: Json, files: list[list[str]]) -> str:
    """Moves the file variables of a prompt to `files`."""

    def moved(found: re.Match[str]) -> str:
        selector = found[1].split(".")
        if selector != _UPLOADS and work.variables.value(selector, work.source).type not in FILES:
            return found[0]
        files.append(selector)
        return ""

    return REFERENCE.sub(moved, str(text or ""))


def _context(work: Work) -> Value:
    context = work.data.get("context") or {}
    selector = context.get("variable_selector") if context.get("enabled") else None
    if not selector or "#context#" not in str(work.data.get("prompt_template")) + str(
        work.data.get("memory")
    ):
        return Value()
    source = work.variables.export.nodes.get(str(selector[0]))
    if source and source.type == "knowledge-retrieval":
        return work.value([source.id, "text"])
    value = work.value(selector)
    return value.through('join({}, "\\n")', "string") if value.type == "array[string]" else value


def _turns(work: Work, history: Value | None, files: list[list[str]]) -> Iterator[tuple[str, str]]:
    written, known = work.data["prompt_template"], {"context": _context(work)}
    if isinstance(written, dict):  # A completion model's one prompt.
        written, known["histories"] = [{**written, "role": "user"}], history or Value()
    for turn in written:
        if turn.get("edition_type") == "jinja2":
            arguments = work.arguments((work.data.get("prompt_config") or {}).get("jinja2_variables"))
            fields = work.jinja(turn.get("jinja2_text") or "", arguments)
            text = (
                fields["value"]
                if fields["type"] == "set"
                else work.read(work.add(fields, turn["role"]).value())
            )
        else:
            text = work.text(_without_files(work, turn.get("text"), files), known)
        if text.strip():
            yield turn["role"], text.strip()


def llm(work: Work) -> None:
    data = work.data
    model, history = _model(work, data["model"]), _history(work, data.get("memory"))
    files: list[list[str]] = []
    turns, fields = list(_turns(work, history, files)), dict[str, Json]()
    if history and isinstance(data["prompt_template"], list):
        query = data["memory"].get("query_prompt_template") or "{{#sys.query#}}"
        turns.append(
            ("user", work.text(_without_files(work, query, files), {"context": _context(work)}).strip())
        )
    else:
        history = None
    # With nothing else to send, the system message is the question: several vendors refuse it alone.
    prompt = turns.pop()[1] if turns and (turns[-1][0] == "user" or len(turns) == 1) else ""
    if turns and turns[0][0] == "system":
        fields["system"] = turns.pop(0)[1]
    messages: Json = [{"role": role, "content": text} for role, text in turns]
    if history and messages:
        examples = work.add({"type": "set", "value": messages}, "examples")
        history = history.through(f"{examples.id} + {{}}", history.type)
    if history or messages:
        fields["messages"] = work.read(history) if history else messages
    fields |= {"prompt": prompt, **_images(work, files)}
    is_structured = data.get("structured_output_enabled") and data.get("structured_output")
    if is_structured:
        fields["output_schema"] = data["structured_output"]["schema"]
    step = work.attempt({"type": "llm", **model, **fields})
    text = step.value().through("str({})", "string") if is_structured else step.value("string")
    work.gives(text=text, structured_output=step.value("object") if is_structured else Value())


def parameter_extractor(work: Work) -> None:
    data, properties = work.data, {}
    parameters = {one["name"]: one for one in data["parameters"]}
    for name, one in parameters.items():
        schema: dict[str, Json] = {"type": json_type(one["type"])}
        if inner := re.fullmatch(r"array\[(\w+)\]", one["type"]):
            schema["items"] = {"type": json_type(inner[1])}
        schema |= {"enum": one["options"]} if one.get("options") else {}
        properties[name] = schema | ({"description": one["description"]} if one.get("description") else {})
    required = [name for name, one in parameters.items() if one.get("required")]
    instruction = work.text(data.get("instruction")).strip()
    fields = {"type": "llm", **_model(work, data["model"])}
    if history := _history(work, data.get("memory")):
        fields["messages"] = work.read(history)
    fields["prompt"] = f"{instruction}\n\nExtract the parameters from the text that follows.".lstrip()
    fields |= {"input": work.read(work.value(data["query"]), '""'), **_images(work)}
    fields["output_schema"] = {"type": "object", **({"required": required} if required else {})}
    fields["output_schema"]["properties"] = properties
    # Dify reports a failed extraction in __is_success, and goes on with empty values.
    is_asked = not work.source.read.keys().isdisjoint(("__is_success", "__reason"))
    empty = {name: zero(one["type"]) for name, one in parameters.items()}
    step = work.attempt(fields, empty | {"__is_success": 0} if is_asked else None)
    outputs = {}
    for name, one in parameters.items():
        value = Value.of(
            keyed(step.id, name), step.succeeds, one["type"], "" if name in required else "absent"
        )
        fallback = work.on_failure.get(name, Value())
        outputs[name] = value.otherwise(fallback).otherwise(constant(empty[name]))
    if is_asked:
        outputs["__is_success"] = work.on_failure.get("__is_success", Value()).otherwise(
            constant(1, "number")
        )
        outputs["__reason"] = work.on_failure.get("__reason", Value()).otherwise(constant("", "string"))
    work.gives(**outputs)


def question_classifier(work: Work) -> None:
    """Dify never asks back, and takes the first class when the model names none."""
    data, labels, routes = work.data, dict[str, str](), dict[str, Json]()
    for number, one in enumerate(data["classes"], 1):
        name = " ".join(str(one["name"]).split())
        is_label = 0 < len(name) <= 40 and name not in ("default", "skill", *routes) and "${" not in name
        if REFERENCE.search(name):
            raise Unconvertible(tr("The name of one of its classes holds a variable."))
        labels[str(one["id"]).lower()] = label = name if is_label else f"class_{number}"
        routes[label] = {} if is_label else {"description": str(one["name"])}
    model = {key: value for key, value in _model(work, data["model"]).items() if key != "max_tokens"}
    fields = {"type": "router", **model}
    fields["input"] = work.read(work.value(data["query_variable_selector"]))
    if history := _history(work, data.get("memory")):
        fields["messages"] = work.read(history)
    if instructions := work.text(data.get("instruction")).strip():
        fields["instructions"] = instructions
    if (data.get("vision") or {}).get("enabled"):
        work.remark(tr("It now chooses by the text alone, and sees no pictures."))
    if len(routes) > Router.model_fields["shortlist"].default:
        fields["shortlist"] = len(routes)
    step = work.attempt(fields | {"act_from": 0, "ask_from": 0, "routes": routes, "default": []})
    if "class_name" in work.source.read:
        names = {label: str(one["name"]) for label, one in zip(routes, data["classes"], strict=True)}
        choices = {"default": names[next(iter(routes))]} | names
        lookup = work.add({"type": "set", "value": plain(choices)}, "classes")
        work.gives(class_name=Value.of(f"{lookup.id}[{step.id}.route]", step.succeeds, "string"))
    rest = step.succeeds
    for handle, label in labels.items():
        taken, rest = work.draft.cases.split(rest)
        work.exits[handle] = [Exit(step, taken, ("routes", label, "then"))]
    work.exits[next(iter(labels))].append(Exit(step, rest, ("default",)))
    work.entry = []


def agent(work: Work) -> None:
    data = work.data
    strategy = data.get("agent_strategy_name")
    if strategy not in _STRATEGIES:
        raise Unconvertible(
            tr(
                "Its strategy {strategy} is a plugin's own program, which the export lacks.",
                strategy=literal(strategy),
            )
        )
    parameters = data["agent_parameters"]
    given = {name: one.get("value") for name, one in parameters.items()}

    def text(name: str) -> str:
        if parameters.get(name, {}).get("type") == "variable":
            return work.as_text(work.value(given[name]), alone=True)
        return work.text(given.get(name)).strip()

    fields = {"type": "agent", **_model(work, given["model"])}
    fields |= {"system": system} if (system := text("instruction")) else {}
    if history := _history(work, data.get("memory")):
        fields["messages"] = work.read(history)
    fields["prompt"] = text("query")
    if given.get("context"):
        fields["input"] = text("context")
    offered = [tools.for_agent(work, one) for one in given.get("tools") or () if one.get("enabled", True)]
    fields["tools"] = list(dict.fromkeys([*offered, *(f"{name}.*" for name in _servers(work, given))]))
    # In Dify the last round may call tools too, and Plait's must answer.
    fields["max_steps"] = int(given.get("maximum_iterations") or 3) + 1
    if fields["tools"] != ["date.now"]:
        work.remark(
            tr("A tool that may write now waits for approval, unless you list it under 'auto_approve'.")
        )
    work.gives(text=work.attempt(fields).value("string"))


def _servers(work: Work, given: dict[str, Json]) -> Iterator[str]:
    """Those that a plugin's strategy names by address."""
    for url in str(given.get("mcp_server") or "").split():
        yield work.draft.connections.server_at(url, "sse", work.name)
    servers = from_json(given.get("mcp_servers_config") or "{}")
    for entry in servers.get("mcpServers", servers).values():
        transport = "sse" if entry.get("transport", "sse") == "sse" else "streamable-http"
        yield work.draft.connections.server_at(entry["url"], transport, work.name)
        if entry.get("headers"):
            work.remark(tr("The headers for its MCP server were not kept. Add them to the server's entry."))
