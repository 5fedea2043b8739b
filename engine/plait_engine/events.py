"""Everything that can happen in a run. The journal stores these, and every view is a fold over them.

`path` is a node instance's path, or "" for the run itself. `at` is Unix time.
A change to what is stored needs a new format in `tables`.
"""

from typing import Literal, TypeAlias

from msgspec import UNSET, Struct

from plait_engine.ports import Attempt
from plait_engine.values import Json

NodeEnd: TypeAlias = Literal["succeeded", "rejected", "failed", "skipped", "cancelled"]
RunEnd: TypeAlias = Literal["succeeded", "failed", "cancelled", "waiting"]
QuestionKind: TypeAlias = Literal["approval", "question", "in_doubt"]
Choice: TypeAlias = Literal["approve", "reject", "answer", "retry", "done", "fail"]
# "lost": no answer came. "vouched": no answer came, and a person says that it was done.
# "unsent": whatever should answer could not be found or reached. "asked": the value is an `Inquiry`.
# "declined": a person was asked first, and said no.
StepEnd: TypeAlias = Literal["answered", "failed", "lost", "vouched", "unsent", "asked", "declined"]
PauseReason: TypeAlias = Literal["breakpoint", "step", "pause", "failure"]


class Answer(Struct, frozen=True, omit_defaults=True):
    """A person's decision. `data` is UNSET unless they edited it; `by` is None for a time-out."""

    choice: Choice
    by: str | None = None
    comment: str | None = None
    data: Json = UNSET


class Recorded(Struct, frozen=True, omit_defaults=True, gc=False):
    """A step or a decision of an earlier `run`. `key` is a digest of what was asked, and of whom.

    `write` holds a write's kind and request. It is `aside` if the run that the reads come from never saw it.
    """

    id: str
    run: str
    path: str
    key: str
    state: StepEnd | Literal["decided"]
    value: Json = None
    error: str | None = None
    answer: Answer | None = None
    scripted: bool = False
    write: tuple[str, Json] | None = None
    aside: bool = False
    at: float = 0.0

    @property
    def took_effect(self) -> bool:
        """A write is kept as "asked" only if it went on after its question."""
        return self.state in ("answered", "vouched", "asked")


class Origin(Struct, frozen=True, omit_defaults=True):
    """Makes a run a re-run of `source`, or a run of the node `alone` with `values` around it.

    `family` is the first run of a chain of re-runs.
    """

    source: str | None = None
    family: str | None = None
    start: str | None = None
    model: str | None = None
    alone: str | None = None
    values: dict[str, Json] = {}


class _Event(Struct, tag=True, tag_field="event", omit_defaults=True, frozen=True, gc=False):
    path: str
    at: float


class RunStarted(_Event, frozen=True):
    """`texts` holds every workflow file that the run depends on, by its path from the project root.

    `functions` names the Python tools that its program had registered. `pins` is by file, then node id.
    `session` names the conversation of which the run is a turn.
    With `temporal`, the Temporal service at that address carries the run, and the journal has only a copy.
    """

    run_id: str
    workflow: str
    file: str
    texts: dict[str, str]
    inputs: dict[str, Json]
    functions: tuple[str, ...] = ()
    pins: dict[str, dict[str, Json]] = {}
    origin: Origin | None = None
    record: tuple[Recorded, ...] = ()
    session: str | None = None
    temporal: str = ""


class Inherited(_Event, frozen=True):
    """Writes that related runs have sent since this one began."""

    record: tuple[Recorded, ...]


class Served(_Event, frozen=True):
    """A server, "serve" or "mcp", has taken the run on, and carries it on after a restart."""

    via: str


class Stopping(_Event, frozen=True):
    """Someone asked for a stop. It holds until the run has ended, through a crash or a write in doubt."""


class RunResumed(_Event, frozen=True):
    pass


class RunEnded(_Event, frozen=True):
    """The process let go of the run. Unless it succeeded, a later one may carry it on."""

    status: RunEnd
    outputs: dict[str, Json] | None = None
    error: str | None = None


class NodeStarted(_Event, frozen=True):
    type: str
    input: Json = None
    pinned: bool = False


class Paused(_Event, frozen=True):
    """`input` has each field that may be changed. `error` is the failure, or what could not be worked out."""

    reason: PauseReason
    input: dict[str, Json]
    error: str | None = None


class InputChanged(_Event, frozen=True):
    """A paused node starts afresh with `changes`. `input` and `error` take the place of the pause's."""

    changes: dict[str, Json]
    input: dict[str, Json]
    error: str | None = None


class Continued(_Event, frozen=True):
    pass


class NodeEnded(_Event, frozen=True):
    """`note` is the error, the reason for a skip, or a remark on a success."""

    type: str
    status: NodeEnd
    value: Json = None
    route: str | None = None
    note: str | None = None


class PassStarted(_Event, frozen=True):
    index: int | None
    variables: dict[str, Json]


class ScopeFailing(_Event, frozen=True):
    """Nothing new may start inside `path`, which fails once its writes have settled."""

    error: str


class Retrying(_Event, frozen=True):
    error: str


class ClockPaused(_Event, frozen=True):
    """How much of its time limit `path` had used when it began to wait for a person."""

    used: float


class StepStarted(_Event, frozen=True):
    """`number` counts a node's steps and questions from 0.

    `answerer` is a digest of the settings and files that decide what answers. `recorded` is the id of the
    `Recorded` that answered in its place.
    `continues` is true only on disk, where `request` then holds what it adds to the node's last model call.
    """

    number: int
    kind: str
    request: Json
    write: bool = False
    answerer: str = ""
    recorded: str = ""
    continues: bool = False


class StepEnded(_Event, frozen=True):
    """An "answered" step has an `error` if its result could not be kept.

    `answerer` is here if it was not known at the start, as when a Temporal worker takes the step.
    """

    number: int
    state: StepEnd
    value: Json = None
    error: str | None = None
    final: bool = False
    answerer: str = ""


class Attempted(_Event, frozen=True):
    number: int
    attempt: Attempt


class Streamed(_Event, frozen=True):
    """More of a model's answer. This one is never stored."""

    text: str


class Asked(_Event, frozen=True):
    """For the kind "question", `data` is the JSON Schema of the answer. If it `confirms`, a step's request.

    `recorded` is the earlier run in which it was decided, and `entry` the id of that `Recorded`.
    """

    number: int
    kind: QuestionKind
    message: str
    data: Json = None
    editable: bool = False
    deadline: float | None = None
    confirms: bool = False
    recorded: str = ""
    entry: str = ""


class Answered(_Event, frozen=True):
    answer: Answer


class Withdrawn(_Event, frozen=True):
    pass


Event: TypeAlias = (
    RunStarted
    | Inherited
    | Served
    | Stopping
    | RunResumed
    | RunEnded
    | NodeStarted
    | Paused
    | InputChanged
    | Continued
    | NodeEnded
    | PassStarted
    | ScopeFailing
    | Retrying
    | ClockPaused
    | StepStarted
    | StepEnded
    | Attempted
    | Streamed
    | Asked
    | Answered
    | Withdrawn
)
