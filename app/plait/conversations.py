"""A workflow as a chat: each turn is a run, and the journal is the only history."""

from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec import Struct

from plait.checking import Checked
from plait_engine.errors import Invalid, listed
from plait_engine.journal import Journal, RunSummary
from plait_engine.planning import Plan
from plait_engine.planning.flows import HISTORY as HISTORY
from plait_engine.planning.flows import MEMORY as MEMORY
from plait_engine.scheduling.uses import is_use
from plait_engine.trace import RunStatus, Trace
from plait_engine.values import Json, as_text

if TYPE_CHECKING:
    from plait.project import Project, Workflow
    from plait.runs import Run

MESSAGE, ANSWER = "message", "answer"
WITHHELD = "(This reply held sensitive data, and is left out. Look it up again if you need it.)"
SESSION_CHARACTERS = 200
# Each run records its inputs, so without a bound a conversation's record would grow with the square.
HISTORY_TURNS = 100


class Turn(Struct, frozen=True):
    """`reply` is None until its run has succeeded. `draft` is what a model is writing just now."""

    run_id: str
    status: RunStatus
    started: float
    message: str
    reply: str | None
    error: str | None
    scripted: bool
    waits_for: list[str] = []
    draft: str = ""


class _Past(NamedTuple):
    turn: Turn
    memory: Json
    skills: frozenset[str]


def message_input(plan: Plan) -> str | None:
    """The input that takes the user's text."""
    if plan.inputs is None or MESSAGE in plan.inputs:
        return MESSAGE
    texts = [name for name, schema in plan.inputs.items() if schema.get("type") == "string"]
    candidates = [name for name in texts if "default" not in plan.inputs[name]] or texts
    return candidates[0] if len(candidates) == 1 else None


def reply_in(outputs: Mapping[str, Json]) -> str:
    said = {name: value for name, value in outputs.items() if name != MEMORY}
    return as_text(said[ANSWER] if ANSWER in said else next(iter(said.values())) if len(said) == 1 else said)


class Conversation:
    """The turns that share a session id and a workflow."""

    def __init__(self, project: "Project", workflow: "Workflow", session: str) -> None:
        if not (session.isprintable() and 0 < len(session) <= SESSION_CHARACTERS):
            message = f"A session id is one line of 1 to {SESSION_CHARACTERS} characters. Choose another."
            raise Invalid.because("bad-input", message)
        self.project, self.session = project, session
        self.checked = workflow if isinstance(workflow, Checked) else project.load(workflow)
        self.plan = self.checked.runnable()

    def turns(self) -> list[Turn]:
        """Oldest first."""
        return turns_in(self.project, self.plan, self.session)

    def say(
        self,
        text: str | None = None,
        inputs: Mapping[str, Json] | None = None,
        *,
        key: str | None = None,
        **aids: Any,
    ) -> "Run":
        """Starts the next turn. `inputs` holds the other inputs, and `aids` go to `Project.run`."""
        from plait.project import id_for_key

        given, declared = dict(inputs or {}), self.plan.inputs or {}
        if text is not None:
            given[self._message_input()] = text
        if taken := sorted(given.keys() & declared.keys() & {HISTORY, MEMORY}):
            raise Invalid.because(
                "bad-input", f"A conversation fills in {listed(taken)} itself. Leave it out."
            )
        runs = _runs(self.project, self.plan, self.session)
        if key is not None and id_for_key(key) in (run.run_id for run in runs):
            # A repeated request must come to the same inputs, whatever has been said since.
            given |= _context_of(self.project.trace(id_for_key(key)), declared)
        elif busy := next((run for run in runs if run.status == "running"), None):
            message = f"The last turn (run {busy.run_id}) is still going on. Wait for its reply, or stop it."
            raise Invalid.because("busy", message)
        else:
            answered = (run for run in runs if run.status == "succeeded")
            given |= _context(self.plan, [_read(self.project, self.plan, run) for run in answered])
        return self.project.run(self.checked, given, session=self.session, key=key, **aids)

    def _message_input(self) -> str:
        if name := message_input(self.plan):
            return name
        message = f"It is not clear which input takes the user's text. Declare the input '{MESSAGE}: string'."
        raise Invalid.because("bad-input", message, self.plan.file)


def turns_in(project: "Project", plan: Plan, session: str) -> list[Turn]:
    """As `Conversation.turns`, for a workflow that may have errors."""
    return [_read(project, plan, run).turn for run in _runs(project, plan, session)]


def context_after(plan: Plan, earlier: list[Trace]) -> dict[str, Json]:
    """The `history` and `memory` that a workflow gets after these turns."""
    return _context(plan, [_past(trace, message_input(plan)) for trace in earlier])


def _context(plan: Plan, earlier: list[_Past]) -> dict[str, Json]:
    declared = plan.inputs or {}
    context: dict[str, Json] = {}
    if HISTORY in declared:
        recent = earlier[-HISTORY_TURNS:]
        # Otherwise a later turn could hand one skill's secrets to another.
        secret = set(filter(plan.skills.is_withheld, {name for past in recent for name in past.skills}))
        context[HISTORY] = [
            {"role": role, "content": content}
            for turn, _, skills in recent
            for role, content in (
                ("user", turn.message),
                ("assistant", WITHHELD if skills & secret else turn.reply),
            )
            if content
        ]
    if MEMORY in declared:
        default = declared[MEMORY].get("default")
        context[MEMORY] = {
            name: value
            for memory in (default, *(past.memory for past in earlier))
            if isinstance(memory, dict)
            for name, value in memory.items()
        }
    return context


def _runs(project: "Project", plan: Plan, session: str) -> list[RunSummary]:
    return [run for run in project.journal.session(session) if run.workflow == plan.id]


def _read(project: "Project", plan: Plan, run: RunSummary) -> _Past:
    if carrier := project.carrier(run.run_id):
        return _past(carrier.host.trace, message_input(plan))
    return _stored(project.journal, run, message_input(plan))


@lru_cache(maxsize=2048)
def _stored(journal: Journal, run: RunSummary, name: str | None) -> _Past:
    """A summary changes whenever a turn would."""
    return _past(journal.trace(run.run_id), name)


def _context_of(trace: Trace, declared: Mapping[str, Json]) -> dict[str, Json]:
    return {k: v for k, v in trace.root.input.items() if k in (HISTORY, MEMORY) and k in declared}


def _past(trace: Trace, name: str | None) -> _Past:
    inputs = trace.root.input
    # The input may have been renamed since.
    message = inputs[name] if name in inputs else next((v for v in inputs.values() if isinstance(v, str)), "")
    writing = (span.streamed for span in reversed(trace.spans.values()) if span.streamed)
    turn = Turn(
        run_id=trace.run_id,
        status=trace.status,
        started=trace.root.started,
        message=as_text(message),
        reply=reply_in(trace.outputs) if trace.status == "succeeded" else None,
        error=trace.error,
        scripted=trace.root.scripted,
        waits_for=[question.start.message for question in trace.pending.values()],
        draft="".join(next(writing, ())) if trace.status == "running" else "",
    )
    skills = frozenset(span.input["skill"] for span in trace.spans.values() if is_use(span))
    return _Past(turn, trace.outputs.get(MEMORY), skills)
