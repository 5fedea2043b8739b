"""Answers a run's steps and questions from a script. No write is ever sent."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from msgspec import UNSET

from plait.checking import Checked
from plait.testing import routing, shapes
from plait.testing.answers import Answers, Entry
from plait.testing.findings import Finding, difference
from plait.testing.matching import mismatches, same_text
from plait.testing.offers import offers
from plait.testing.pace import Pace
from plait.testing.quotes import Quotes
from plait_engine.errors import Failure, Inquiry, NoAnswer
from plait_engine.events import Answer, QuestionKind
from plait_engine.hosts.steps import Preparer
from plait_engine.node import ERROR_ROUTE
from plait_engine.paths import without_passes
from plait_engine.planning import PlannedNode
from plait_engine.ports import Attempt, Call, Message, Progress, Usage, tokens_in
from plait_engine.scheduling import StepOrder
from plait_engine.values import Json, excerpt, to_json
from plait_resources.secrets.scrubber import Scrubber
from plait_resources.tools.names import built_ins
from plait_resources.tools.skill_files import prepare_skill_file

# Stands for the provider and the person in a test's trace.
TESTER = "the test"
ESTIMATED = "The case states no usage, so this is an estimate."
_FITTING = {
    "approval": ("approve", "reject"),
    "question": (None, "reject"),
    "in_doubt": ("retry", "done", "fail"),
}


def names_for(path: str) -> tuple[str, str, str]:
    """What a case may call a node instance, the most exact first."""
    return path, without_passes(path) if "[" in path else path, path.rpartition("/")[2]


class Player:
    """Serves one run. What does not go as the script says is added to `findings`.

    A step without an answer fails. With `live`, it is sent there if it only reads. A write without an answer
    gets `write_result`, if that is given, and an approval without one gets `approves`.
    """

    def __init__(
        self,
        checked: Checked,
        answers: Answers,
        *,
        inputs: Mapping[str, Json] | None = None,
        shared: Answers | None = None,
        live: Preparer | None = None,
        write_result: Json = UNSET,
        approves: bool | None = None,
    ) -> None:
        self.checked, self.live = checked, live
        self.findings: list[Finding] = []
        self.quotes = Quotes(inputs or {}, answers)
        self.pace = Pace()
        self._write_result, self._approves = write_result, approves
        self._own = answers
        self._left = [{key: list(some) for key, some in one.items()} for one in (answers, shared) if one]
        self.used: set[int] = set()
        self.agents: set[str] = set()
        self._conversations: dict[str, list[Message]] = {}
        self._asked: defaultdict[str, int] = defaultdict(int)

    async def prepare(self, order: StepOrder) -> Call:
        kind, request = order.kind, order.request
        tool = request["tool"] if kind == "tool" else None
        is_routing = routing.is_routing(kind, request)
        entry = self._take(order.path, lambda one: one.answers(kind, tool, is_routing=is_routing), kind, tool)
        if entry and kind == "route" and entry.is_a_models_choice:
            return await self.shortlist(order, entry)
        if kind == "tools":
            return await self.describe(order, entry)
        if entry is None:
            return await self.unanswered(order)
        return await self.answered(order, entry, list(self._surprises(order, entry)))

    def decide(self, path: str, kind: QuestionKind) -> Answer | None:
        """What the script's person says. With None, the run waits."""
        entry = self._take(path, lambda entry: entry.is_decision and entry.decision in _FITTING[kind], kind)
        if entry is None:
            is_open = kind != "approval" or self._approves is None
            return None if is_open else Answer("approve" if self._approves else "reject", TESTER)
        if entry.decision is None:
            return Answer("answer", TESTER, entry.comment, entry.answer)
        return Answer(
            entry.decision, entry.by or TESTER, entry.comment, entry.data if entry.has("data") else UNSET
        )

    def unused(self) -> Iterator[tuple[str, list[Entry]]]:
        """The case's own answers that nothing asked for."""
        for key, entries in self._own.items():
            if left := [entry for entry in entries if id(entry) not in self.used]:
                yield key, left

    def _take(
        self, path: str, is_fit: Callable[[Entry], bool], kind: str, tool: str | None = None
    ) -> Entry | None:
        for left in self._left:
            for key in (*names_for(path), tool):
                for index, entry in enumerate(left.get(key or "", ())):
                    # Under an agent, a bare value or an error is for its model.
                    is_for_model = tool and key != tool and path in self.agents
                    if is_fit(entry) and not (is_for_model and not entry.tool and not entry.has("result")):
                        if kind == "route" and entry.is_a_models_choice:
                            return entry  # It is still to be given to the model.
                        self.used.add(id(entry))
                        if not entry.repeat:
                            del left[key or ""][index]
                        return entry
        return None

    async def describe(self, order: StepOrder, entry: Entry | None) -> Call:
        self.agents.add(order.path)
        if entry and entry.unsent is not None:
            raise Failure(entry.unsent, final=entry.final)
        if self.live and not entry:
            return await self.pace.watched(self.live(order))
        scripts = (some for left in self._left for some in left.items())
        described = offers(order, entry, scripts, self.checked.settings[order.file])

        async def send(progress: Progress) -> Json:
            return described

        return Call(True, send)

    async def shortlist(self, order: StepOrder, choice: Entry) -> Call:
        return Call(True, partial(self._send, order, choice, False))

    async def answered(self, order: StepOrder, entry: Entry, surprises: list[Finding]) -> Call:
        self.findings += surprises
        if entry.error is not None or entry.unsent is not None:
            await self.before_failing(order.path, is_last=entry.final or entry.repeat)
        if entry.unsent is not None:
            raise Failure(entry.unsent, final=entry.final)
        is_write = entry.write or entry.lost is not None or _says_it_writes(order)
        return Call(not is_write, partial(self._send, order, entry, is_write))

    async def unanswered(self, order: StepOrder) -> Call:
        kind, request = order.kind, order.request
        if kind == "skill_file":
            return self.pace.counted(prepare_skill_file(self.checked.root, request))
        if shapes.is_pure(kind, request, self.checked.settings[order.file]):
            for tool in built_ins(request["tool"]):
                if tool.name == request["tool"]:
                    return self.pace.counted(tool.prepare(request["args"], self.checked.root, Scrubber()))
        if call := await self.live_read(order):
            return call
        if self._write_result is not UNSET and (self.live or _says_it_writes(order)):
            result = {"body": self._write_result} if kind == "http" else self._write_result
            return await self.answered(order, Entry(result=result, write=True), [])
        # A run that is failing for another reason would have cancelled this call.
        await self.pace.turn(Pace.UNANSWERED)
        asked = shapes.prompt_of(request)[1] if kind == "model" else to_json(shapes.arguments(kind, request))
        again = "further " * bool(self._asked[order.path])
        field = "route" if routing.is_routing(kind, request) else "reply" if kind == "model" else "result"
        mend = "A write is never sent from here, so add" if self.live else "Add"
        raise self.refusal(
            order,
            f"calls {shapes.subject(kind, request)}, and the case has no {again}answer for that. "
            f"{mend} a '{field}' for '{order.path}' under 'answers'. It asks: {excerpt(asked, 200)}",
        )

    async def live_read(self, order: StepOrder) -> Call | None:
        """The one way to the outside. It is closed to whatever may write."""
        if self.live is None or _says_it_writes(order):
            return None
        call = await self.pace.watched(self.live(order))
        return call if order.effect == "readonly" or call.read_only else None

    def refusal(self, order: StepOrder, fault: str) -> Failure:
        self.findings.append(Finding("unanswered", order.path, f"{order.path} {fault}"))
        return Failure(f"It {fault}", final=True)

    async def before_failing(self, path: str, *, is_last: bool) -> None:
        """A failure that spreads stops other branches, so they first go as far as the case takes them."""
        nodes = self.checked.runnable().along(without_passes(path).split("/"))

        def copes(one: PlannedNode) -> bool:
            return ERROR_ROUTE in one.reading.routes or bool(one.data.get("retry") and not is_last)

        if not (path in self.agents or any(map(copes, nodes[-1:]))):
            await self.pace.turn(Pace.SETBACK if any(map(copes, nodes)) else Pace.FAILURE)

    def _options_at(self, path: str) -> str:
        return routing.options_digest(self.checked.runnable(), path)

    def _surprises(self, order: StepOrder, entry: Entry) -> Iterator[Finding]:
        path, kind, request = order.path, order.kind, order.request
        self._asked[path] += 1
        if kind == "model":
            earlier, self._conversations[path] = self._conversations.get(path), request["messages"]
            if shapes.goes_on(earlier, request):
                if told := shapes.told_by_skills(request):
                    yield from self._changed(path, "What skills tell", entry.prompt, told)
                return
            if not (entry.prompt is None and entry.system is None):
                system, prompt = shapes.prompt_of(request)
                yield from self._changed(path, "The system message of", entry.system or "", system or "")
                yield from self._changed(path, "The prompt of", entry.prompt, prompt)
        if entry.has("args"):
            found = mismatches(entry.args, shapes.arguments(kind, request), "args", self.quotes.spelt_out)
            for one in found:
                message = f"{path} calls {shapes.subject(kind, request)}, but {one.message}"
                yield Finding.of("arguments", path, one._replace(message=message))
        if entry.options and entry.options != self._options_at(path):
            message = f"The routes or skills that {path} chooses among have changed since it was recorded."
            yield Finding("changed", path, f"{message} `plait diff` shows how.")
        if kind == "code":
            what = f"The code in {request['file']} for" if "file" in request else "The code of"
            yield from self._changed(
                path, what, entry.code, shapes.code_of(request, self.checked.root), "result"
            )

    def _changed(
        self, path: str, what: str, old: str | None, new: str, answer: str = "reply"
    ) -> Iterator[Finding]:
        if old is not None and old != new and not same_text(self.quotes.spelt_out(old), new):
            message = f"{what} {path} has changed since its {answer} was recorded."
            shown = (self.quotes.shortened(text, path) for text in (self.quotes.spelt_out(old), new))
            is_shown = not (shapes.is_digest(old) or shapes.is_digest(new))
            yield Finding("changed", path, message, difference(*shown) if is_shown else "")

    async def _send(self, order: StepOrder, entry: Entry, is_write: bool, progress: Progress) -> Json:
        if entry.timeout and not is_write:
            await self.pace.time_out(order.path)
        if entry.timeout or entry.lost is not None:
            raise NoAnswer(entry.lost or "It timed out.")
        if entry.error is not None:
            raise Failure(entry.error, final=entry.final)
        if entry.asks:
            raise Inquiry(entry.asks.message, entry.asks.fits)
        if order.kind == "model":
            await progress.attempting()
            reply = shapes.reply_of(entry, order.request)
            progress.attempted(self._attempt(order, entry, reply["text"] + to_json(reply.get("calls", ""))))
            return reply
        try:
            return shapes.result_of(order.kind, order.request, entry)
        except ValueError as fault:
            raise self.refusal(order, f"cannot use its answer. {fault}.") from None

    def _attempt(self, order: StepOrder, entry: Entry, said: str) -> Attempt:
        request, spent = order.request, entry.usage
        read = spent.input if spent else tokens_in(request["messages"])
        written = spent.output if spent else tokens_in(said)
        cost = spent.cost if spent else None
        model = (
            None if "provider" in request else self.checked.settings[order.file].models.get(request["model"])
        )
        if cost is None and model and model.price:
            cost = (read * model.price.input + written * model.price.output) / 1e6
        return Attempt(
            provider=TESTER,
            model=request["model"],
            seconds=0,
            usage=Usage(read, written, cost),
            scripted=True,
            note=None if spent else ESTIMATED,
        )


def _says_it_writes(order: StepOrder) -> bool:
    if order.effect:
        return order.effect != "readonly"
    return order.kind == "code" or (order.kind == "http" and order.request["method"] not in ("GET", "HEAD"))
