from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, model_validator
from pydantic_core import PydanticCustomError

from plait_engine.fields import Ids, Labelled, Receives, Route, Shown, Skills, Template
from plait_engine.language import tr
from plait_engine.node import Context, Node, Outcome
from plait_engine.planning.offers import object_of
from plait_engine.ports import Message, ModelRequest
from plait_engine.questions import IN_WORDS
from plait_engine.scheduling.uses import SkillUses
from plait_engine.schemas import fault_in_schema, fault_in_value
from plait_engine.skills import ACT, ASK, Label, RouteReply
from plait_engine.tool_ports import Screening
from plait_engine.validation import Section
from plait_engine.values import Json, as_text, excerpt, from_json
from plait_nodes.choosing import DEFAULT, Choice, Judge, Option, picked
from plait_nodes.ladder import Ladder
from plait_nodes.llm import ModelName, ProviderName, Temperature, check_provider, read_messages
from plait_nodes.procedure import inputs_for

SKILL = "skill"
# How many options a person is offered.
_OFFERED = 5
_DECIDING = Shown(group="Deciding")
_MORE = Shown(group="More about this route")
_MODEL = Shown(group="Model options")


def _schemas(params: dict[str, Json]) -> dict[str, dict[str, Json]]:
    return {name: {"type": given} if isinstance(given, str) else given for name, given in params.items()}


def _check_params(params: dict[str, Json]) -> dict[str, Json]:
    for name, schema in _schemas(params).items():
        if not isinstance(schema, dict):
            raise ValueError(
                tr("Give the param '{name}' a type, such as string, or a JSON Schema.", name=name)
            )
        if fault := fault_in_schema(schema):
            raise ValueError(fault)
    return params


class LabelledRoute(Section):
    description: str = Field("", description="Which requests belong here.")
    examples: Ids = Field(default_factory=list, description="Requests that belong here.")
    counter_examples: Annotated[Ids, _MORE] = Field(
        default_factory=list, description="Requests that seem to, and do not."
    )
    params: Annotated[dict[str, Json], AfterValidator(_check_params), Shown("params", _MORE.group)] = Field(
        default_factory=dict, description="What to take from the request: each name's type or JSON Schema."
    )
    tags: Annotated[Ids, _MORE] = Field(
        default_factory=list, description="Intents that favour it in local matching."
    )
    bias_weight: Annotated[float, Field(ge=0, le=100), _MORE] = Field(
        1, description="Its weight in local matching."
    )
    writes: Annotated[bool, _MORE] = Field(
        False, description="Whether it leads to a write. On a near tie, reading wins."
    )
    then: Annotated[Ids, Route("taken"), Shown()] = Field(
        default_factory=list, description="Nodes to run if it is taken."
    )


def _check_labels(routes: dict[str, LabelledRoute | None]) -> dict[str, LabelledRoute | None]:
    for label in routes:
        if label in (DEFAULT, SKILL) or not label.strip():
            raise ValueError(tr("A route cannot have the label '{label}'. Choose another.", label=label))
    return routes


class Router(Node):
    """Sends a request down one of its labelled routes, or to a skill. It asks back when it is not sure.

    Its value is `{route, skill, confidence, params, result}`. `route` is a label, `skill` or `default`.
    """

    type_name = "router"
    title = "Router"
    icon = "call-split"
    hue = "orange"
    starter: ClassVar = {"input": "", "default": []}

    input: Annotated[Json, Template(), Receives()] = Field(description="The request.")
    routes: Annotated[dict[str, LabelledRoute | None], AfterValidator(_check_labels), Labelled()] = Field(
        default_factory=dict,
        description="By label: `description`, `examples`, `counter_examples`, `params` and `then`.",
    )
    # No template: data may choose only among these.
    skills: Annotated[Ids, Skills(), Shown("skills")] = Field(
        default_factory=list, description="Skills that it may choose and run: names, `DOMAIN.*` or `*`."
    )
    then: Annotated[Ids, Route(SKILL, only_with="skills")] = Field(
        default_factory=list, description="Nodes to run after a skill."
    )
    otherwise: Annotated[Ids, Route("rejected", "rejected", only_with="else")] = Field(
        default_factory=list, alias="else", description="Nodes to run if a person rejects the skill."
    )
    default: Annotated[Ids, Route(DEFAULT), Shown()] = Field(description="Nodes to run if nothing fits.")
    decide: Annotated[Literal["model", "local", "local_first"], _DECIDING] = Field(
        "model", description="`local` never calls a model, and `local_first` only when it is not sure."
    )
    only_choose: Annotated[bool, _DECIDING] = Field(
        False, description="Names the skill and its params. It neither runs it nor asks for missing params."
    )
    act_from: Annotated[float, Field(ge=0, le=1), Template(), _DECIDING] = Field(
        ACT, description="The confidence from which it acts."
    )
    ask_from: Annotated[float, Field(ge=0, le=1), Template(), _DECIDING] = Field(
        ASK, description="The confidence from which it asks back. If not below `act_from`, it never asks."
    )
    question: Annotated[str, Template(), Shown("prose", _DECIDING.group)] = Field(
        "Which of these do you mean?", description="What it asks back, above the likeliest options."
    )
    params_question: Annotated[str, Template(), Shown("prose", _DECIDING.group)] = Field(
        "Please give these details.", description="What it asks when the request lacks required params."
    )
    shortlist: Annotated[int, Field(ge=1, le=1000), _DECIDING] = Field(
        8, description="The most options that the model sees. Local matching picks them."
    )
    tags: Annotated[Ids, Template(), _DECIDING] = Field(
        default_factory=list, description="Intents already known of the request, for local matching."
    )
    model: Annotated[ModelName, Shown("model", _MODEL.group)] = None
    provider: ProviderName = None
    temperature: Temperature = None
    instructions: Annotated[str | None, Template(), Shown("prose", _MODEL.group)] = Field(
        None, description="More guidance for the model."
    )
    messages: Annotated[Annotated[Json, AfterValidator(read_messages)], Template(), _MODEL] = Field(
        None, description="The conversation before the request, as a list of {role, content}."
    )

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if not (self.routes or self.skills):
            raise PydanticCustomError(
                "missing-field", tr("Give the router 'routes' or 'skills' to choose from.")
            )
        if self.then and not self.skills:
            raise ValueError(
                tr("A router's own 'then' follows a skill. Put it under a route, or add 'skills'.")
            )
        check_provider(self.provider, self.model)
        return self

    async def run(self, context: Context) -> Outcome:
        uses = context.skills()
        routing = _Routing(self, context, uses)
        option, confidence, params = await routing.decide()
        value: dict[str, Json] = {"route": DEFAULT, "skill": None, "confidence": confidence}
        value |= {"params": params, "result": None}
        if option and option.is_skill:
            value |= {"route": SKILL, "skill": option.name}
        elif option:
            value["route"] = option.name
        if self.only_choose and value["skill"]:
            return Outcome(value, "then", note=routing.note())
        if value["skill"] or uses.has_begun:
            value = uses.begin(value)
        if value["skill"] is None:
            return Outcome(value, f"routes.{option.name}" if option else DEFAULT, note=routing.note())
        offer = uses.offer(uses.keys[value["skill"]])
        outcome = (
            await Ladder(context, uses, "router").climb(offer, inputs_for(offer, value["params"]))
        ).outcome
        value = value | {"result": outcome.value}
        return Outcome(value, outcome.route or "then", outcome.status, routing.note(outcome.note))

    @classmethod
    def summary(cls, fields: Mapping[str, Json]) -> list[str]:
        skills = fields.get("skills") or []
        decider = (
            tr("local matching") if fields.get("decide") == "local" else fields.get("model") or "default"
        )
        among = ", ".join(map(str, skills)) if isinstance(skills, list) else skills
        return [" · ".join(excerpt(part) for part in (decider, among or fields.get("input")) if part)]

    @classmethod
    def action(cls, fields: Mapping[str, Json]) -> tuple[str, Json] | None:
        runs_skills = fields.get("skills") and not fields.get("only_choose")
        return (f"the router {fields['id']}", {"skills": fields["skills"]}) if runs_skills else None

    @classmethod
    def label_taken(cls, value: Json) -> str | None:
        return as_text(value.get("route")) if isinstance(value, dict) else None

    @classmethod
    def value_schema(cls, fields: Mapping[str, Json]) -> Json:
        routes = fields.get("routes")
        sections = (
            [one for one in routes.values() if isinstance(one, dict)] if isinstance(routes, dict) else []
        )
        declared = (one["params"] for one in sections if isinstance(one.get("params"), dict))
        params = {name: schema for some in declared for name, schema in _schemas(some).items()}
        text = {"type": "string"}
        parts = {"route": text, "skill": text, "confidence": {"type": "number"}}
        return {"properties": parts | {"params": {"properties": params}, "result": {}}}


def _as_value(words: str, form: dict[str, Json]) -> Json:
    """A form of one field, filled in with these words. None if they do not fit."""
    readings: list[Json] = [words]
    with suppress(ValueError):
        readings.append(from_json(words))
    filled = (dict.fromkeys(form["required"], reading) for reading in readings)
    return next((one for one in filled if words and not fault_in_value(one, form)), None)


class _Routing:
    """One decision, from the request to an option with all of its params."""

    def __init__(self, router: Router, context: Context, uses: SkillUses) -> None:
        self.router, self.context = router, context
        self.text = "" if router.input is None else as_text(router.input)
        self.may_ask = router.ask_from < router.act_from
        self.notes: list[str] = []
        self.routes = {
            label: route or LabelledRoute.model_validate({}) for label, route in router.routes.items()
        }
        self.options: dict[str, Option] = {}
        for label, route in self.routes.items():
            texts = route.description, route.examples, route.counter_examples
            self.options[label] = Option(
                label, False, *texts, object_of(_schemas(route.params)), route.writes
            )
        for name, key in uses.keys.items():
            if name not in self.options and name != DEFAULT and not uses.is_running(name):
                skill = (offer := uses.offer(key)).skill
                texts = skill.description, list(skill.examples), list(skill.counter_examples)
                self.options[name] = Option(name, True, *texts, offer.inputs, not offer.only_reads)

    def note(self, *more: str | None) -> str | None:
        return " ".join(dict.fromkeys(filter(None, (*self.notes, *more)))) or None

    async def decide(self, before: Choice | None = None) -> tuple[Option | None, float, dict[str, Json]]:
        """`before` is what was chosen before the person said more."""
        router = self.router
        choice = await self.choose()
        if before and choice.option is before.option and choice.confidence >= router.ask_from:
            choice = choice._replace(confidence=max(choice.confidence, before.confidence))
        if choice.option and router.ask_from <= choice.confidence < router.act_from:
            choice = await self.ask_back(choice.option, choice)
        option, confidence, found = choice.option, choice.confidence, choice.params
        if option is None or confidence < router.act_from:
            return None, confidence, {}
        if found is None and option.needs_a_model and router.decide != "local":
            found = await self.judge().extract(option)
        params = option.settled(found or {}, self.text)
        if not router.only_choose and (form := option.form_for(params)):
            absent = ", ".join(form["required"])
            wanted = (field.get("description") or name for name, field in form["properties"].items())
            message = f"{router.params_question}\n{option.name}: {', '.join(wanted)}"
            # With no model to read them, words can only be the value of one param.
            words = {IN_WORDS: True} if router.decide != "local" or len(form["required"]) == 1 else {}
            answer = await self.context.question(message, form | words) if self.may_ask else None
            given = answer.data if answer and answer.choice == "answer" else None
            if isinstance(given, str) and router.decide != "local":
                self.text = f"{self.text}\n{given}"
                return await self.decide(choice)
            if isinstance(given, str):
                given = _as_value(given.strip(), form)
            if given is None:
                self.notes.append(f"'{option.name}' fits, but the request lacks {absent}.")
                return None, confidence, {}
            params |= {name: given[name] for name in form["required"]}
        return option, confidence, params

    async def choose(self) -> Choice:
        router, options = self.router, list(self.options.values())
        if not (options and self.text.strip()):
            return Choice(None, 0.0, [])
        # Matching also takes out the skills whose health has fallen.
        if router.decide != "model" or len(options) > router.shortlist or len(options) > len(self.routes):
            ranked = await self.match()
            options = [option for option, _ in ranked]
            is_sure = router.decide == "local_first" and ranked and ranked[0][1] >= router.act_from
            if ranked and (is_sure or router.decide == "local"):
                return Choice(*ranked[0], options[1:])
            if router.decide != "local" and len(self.routes) <= router.shortlist:
                # Words alone may miss a route that the model would know, and these few cost little.
                options += [
                    self.options[label] for label in self.routes if self.options[label] not in options
                ]
        return await self.judge().choose(options) if options else Choice(None, 0.0, [])

    async def match(self) -> list[tuple[Option, float]]:
        labels = [
            Label(name=label, **route.model_dump(exclude={"then", "params"}, exclude_defaults=True))  # type: ignore[typeddict-item]
            for label, route in self.routes.items()
        ]
        skills = [name for name, option in self.options.items() if option.is_skill]
        request = Screening(text=self.text, routes=labels, skills=skills, top=self.router.shortlist)
        if self.router.tags:
            request["tags"] = self.router.tags
        if self.router.decide == "model" and len(self.options) <= self.router.shortlist:
            request["by_words"] = True
        reply: RouteReply = await self.context.step("route", request, "readonly")
        self.notes += [reply["note"]] if "note" in reply else []
        matches = (match for match in reply["matches"] if match["name"] in self.options)
        return [(self.options[match["name"]], match["confidence"]) for match in matches]

    def judge(self) -> Judge:
        router = self.router
        messages = [*(router.messages or []), Message(role="user", content=self.text)]
        request: ModelRequest = {"model": router.model or "default", "messages": messages}
        for option in ("provider", "temperature"):
            if (value := getattr(router, option)) is not None:
                request[option] = value
        return Judge(partial(self.context.step, "model"), request, router.instructions)

    async def ask_back(self, likeliest: Option, choice: Choice) -> Choice:
        """Once. They name an option, or say more, and then the request is judged again with that."""
        shown = [likeliest, *choice.others][:_OFFERED]
        lines = (
            f"{number}. {': '.join(filter(None, (one.name, excerpt(one.description, 120))))}"
            for number, one in enumerate(shown, 1)
        )
        schema = {"type": "string", "examples": [one.name for one in shown], IN_WORDS: True}
        answer = await self.context.question("\n".join([self.router.question, *lines]), schema)
        if answer.choice != "answer":
            self.notes.append("It asked back, and got no answer.")
            return choice
        if option := picked(answer.data, shown, {one.name: one for one in (likeliest, *choice.others)}):
            return Choice(option, 1.0, [], choice.params if option is likeliest else None)
        self.text = f"{self.text}\n{answer.data}"
        return await self.choose()
