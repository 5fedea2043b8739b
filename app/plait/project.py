"""A project folder: the one place where the engine, the node types and the connections are put together."""

import asyncio
import getpass
import os
import time
from collections.abc import Callable, Coroutine, Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any, Self, TypeAlias, TypeVar, overload

from msgspec import UNSET, ValidationError, convert, structs

from plait.checking import Checked, check
from plait.debugging.answerers import Answerers
from plait.debugging.launch import Launch
from plait.debugging.pins import PinValues
from plait.debugging.relatives import check_turn
from plait.debugging.reruns import source_trace, writes_beside
from plait.folders import STATE_FOLDER, find_root, name_in
from plait.history import History
from plait.history.telemetry import Telemetry
from plait.results import Result, result_of
from plait.runs import Carrier, Run
from plait_engine.debugging.debugger import Debugger
from plait_engine.errors import Diagnostic, Failure, Invalid, listed
from plait_engine.events import Answer, Choice, RunEnded, RunStarted, Served, Stopping
from plait_engine.hosts.embedded import EmbeddedHost
from plait_engine.hosts.held import Steerable
from plait_engine.hosts.steps import Preparer
from plait_engine.journal import Journal, RunSummary, Writer
from plait_engine.questions import check_unchanged, number_as_of
from plait_engine.trace import RunStatus, Trace
from plait_engine.values import Json, adopt
from plait_resources.connections import Connections

FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])
Workflow: TypeAlias = str | os.PathLike[str] | Checked

# How long to wait for another process to let go of a run.
CLAIM_SECONDS = 10
_FINAL: tuple[RunStatus, ...] = ("succeeded", "failed")


def id_for_key(key: str) -> str:
    """Longer than a random id, since a collision could not be drawn again."""
    return sha256(key.encode(errors="surrogatepass")).hexdigest()[:24]


class Project:
    """The project that holds `path`. Use it on one event loop, and close it to end its MCP servers."""

    # The kind of server that this belongs to, which marks the runs that it takes on.
    via = ""

    def __init__(self, path: str | os.PathLike[str] = ".", *, journal: Journal | None = None) -> None:
        if not Path(path).exists():
            raise Invalid.because("unreadable", "There is no such file or folder. Check the path.", str(path))
        self.root = find_root(Path(path))
        self.journal = journal or Journal(self.root / STATE_FOLDER)
        self.connections = Connections(self.root)
        self.history, self.telemetry = History(self.root), Telemetry(self.root)
        self._functions: set[str] = set()
        self.carriers: dict[str, Carrier] = {}
        self._opening: dict[asyncio.Task[Carrier], Run] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        """Stops the runs in hand, waits for their writes, and ends every connection."""
        for run in self._opening.values():
            run.stop()
        for carrier in self.carriers.values():
            carrier.host.stop()
        try:
            await asyncio.gather(*self._opening, return_exceptions=True)
            await asyncio.gather(*(one.task for one in self.carriers.values()), return_exceptions=True)
        finally:
            await self.connections.aclose()
            self.journal.close()
            await self.telemetry.aclose()

    @overload
    def tool(self, function: FunctionT, /, *, name: str = "", read_only: bool = False) -> FunctionT: ...
    @overload
    def tool(self, /, *, name: str = "", read_only: bool = False) -> Callable[[FunctionT], FunctionT]: ...
    def tool(self, function: Any = None, /, *, name: str = "", read_only: bool = False) -> Any:
        """Registers a function, sync or async, for `tool` nodes. It is a write unless it is `read_only`."""
        if function is None:
            return lambda function: self.tool(function, name=name, read_only=read_only)
        self.connections.add_function(name or function.__name__, function, read_only=read_only)
        self._functions.add(name or function.__name__)
        return function

    def load(self, file: str | os.PathLike[str], read: Callable[[str], str] | None = None) -> Checked:
        """Reads and checks a workflow once, for any number of runs. A relative path starts at the root."""
        return check(self.root, name_in(self.root, self.root / file), read=read, functions=self._functions)

    def validate(self, file: str | os.PathLike[str]) -> list[Diagnostic]:
        """Every problem in a workflow, found without connecting to anything."""
        return self.load(file).problems

    def run(
        self,
        workflow: Workflow,
        inputs: Mapping[str, Json] | None = None,
        *,
        pins: PinValues | None = None,
        debugger: Debugger | None = None,
        session: str | None = None,
        key: str | None = None,
    ) -> Run:
        """Starts a run. With a `key` that was used before, it gives that run again, and carries it on."""

        async def begin() -> Carrier:
            launch = Launch(self._checked(workflow), inputs, pins)
            started = structs.replace(launch.whole(), session=session)
            if key is None:
                return await self._begin(launch.checked, started, debugger)
            return await self._begin_once(id_for_key(key), launch.checked, started, debugger)

        return self._open(begin())

    def rerun(
        self,
        run_id: str,
        *,
        start: str | None = None,
        workflow: Workflow | None = None,
        model: str | None = None,
        inputs: Mapping[str, Json] | None = None,
        pins: PinValues | None = None,
        debugger: Debugger | None = None,
    ) -> Run:
        """A new run of the file as it now is, in which unchanged steps come from the record.

        Reads are made afresh from the path `start` on. `model` answers at that path, or else everywhere.
        """

        async def begin() -> Carrier:
            source = source_trace(self.journal, run_id)
            launch = Launch(self._checked(workflow or source.file), inputs, pins)
            started = launch.rerun(self.journal, source, self.as_it_ran, start, model)
            return await self._begin(launch.checked, started, debugger)

        return self._open(begin())

    def run_node(
        self,
        workflow: Workflow,
        node: str,
        *,
        source: str | None = None,
        inputs: Mapping[str, Json] | None = None,
        values: Mapping[str, Json] | None = None,
        pins: PinValues | None = None,
        debugger: Debugger | None = None,
    ) -> Run:
        """Runs one node alone. It reads from `values`, or else `pins`, or else the run `source`."""

        async def begin() -> Carrier:
            earlier = source_trace(self.journal, source) if source else None
            launch = Launch(self._checked(workflow), inputs, pins)
            started = launch.node(self.journal, earlier, node, values or {})
            return await self._begin(launch.checked, started, debugger)

        return self._open(begin())

    def approve(
        self,
        run_id: str,
        path: str,
        *,
        data: Json = UNSET,
        comment: str | None = None,
        by: str | None = None,
        number: int | None = None,
    ) -> Run:
        """Approves, with `data` in place of the approval's own if it is editable, and carries the run on."""
        return self.decide(run_id, path, "approve", data=data, comment=comment, by=by, number=number)

    def reject(
        self,
        run_id: str,
        path: str,
        *,
        comment: str | None = None,
        by: str | None = None,
        number: int | None = None,
    ) -> Run:
        return self.decide(run_id, path, "reject", comment=comment, by=by, number=number)

    def decide(
        self,
        run_id: str,
        path: str,
        choice: Choice,
        *,
        data: Json = UNSET,
        comment: str | None = None,
        by: str | None = None,
        number: int | None = None,
        asked: float | None = None,
        debugger: Debugger | None = None,
    ) -> Run:
        """Decides an approval (approve, reject), a question (answer, reject) or a doubt (retry, done, fail).

        An agent asks several times at one path. With `Pending.number`, this answers that one or none.
        Without it, this never answers one that is asked only after the call.
        A write that is lost again keeps its number, so give a retry `Pending.asked`.
        """
        called = time.time()

        def answer(host: Steerable) -> None:
            try:
                given = convert(adopt(Answer(choice, by or _user(), comment, data)), Answer)
            except (Failure, ValidationError) as fault:
                raise Invalid.because("bad-input", f"The decision cannot be recorded: {fault}") from None
            check_unchanged(host.trace, path, asked)
            host.answer(path, given, number_as_of(host.trace, path, called) if number is None else number)

        return self._open(self._take_up(run_id, answer, debugger))

    def resume(self, run_id: str, *, retry_failed: bool = False, debugger: Debugger | None = None) -> Run:
        """Carries on after a crash or a stop. With `retry_failed`, a failed run tries what failed again."""
        return self._open(self._take_up(run_id, None, debugger, ("succeeded",) if retry_failed else _FINAL))

    def stop(self, run_id: str) -> Run:
        """Stops a run and withdraws its approvals. It can be resumed."""
        return self._open(self._take_up(run_id, _stop))

    def runs(self) -> list[RunSummary]:
        """Newest first."""
        return self.journal.runs()

    def trace(self, run_id: str) -> Trace:
        return self.journal.trace(run_id)

    def result(self, run_id: str) -> Result:
        """How a run stands, without carrying it on."""
        trace = self.trace(run_id)
        plan = self.as_it_ran(trace).plan
        assert plan is not None
        return result_of(trace, plan)

    def as_it_ran(self, trace: Trace) -> Checked:
        """The workflow texts that a run started with, and today's plait.yaml."""
        return check(self.root, trace.file, read=trace.texts.__getitem__, functions=self._functions)

    def carrier(self, run_id: str) -> Carrier | None:
        return self.carriers.get(run_id)

    def _open(self, opening: Coroutine[Any, Any, Carrier]) -> Run:
        task = asyncio.create_task(opening)
        task.add_done_callback(self._opening.pop)
        return self._opening.setdefault(task, Run(task))

    def _checked(self, workflow: Workflow) -> Checked:
        return workflow if isinstance(workflow, Checked) else self.load(workflow)

    async def _begin(self, checked: Checked, started: RunStarted, debugger: Debugger | None) -> Carrier:
        while (writer := self.journal.claim(os.urandom(6).hex())) is None or writer.trace.run_id:
            if writer:
                writer.close()
        return self._start(writer, checked, started, debugger)

    async def _begin_once(
        self, run_id: str, checked: Checked, started: RunStarted, debugger: Debugger | None
    ) -> Carrier:
        claimed = await self._claim_or_join(run_id)
        earlier = claimed.host.trace if isinstance(claimed, Carrier) else claimed.trace
        if isinstance(claimed, Writer):
            if not earlier.run_id:
                return self._start(claimed, checked, started, debugger)
            claimed.close()
        return await self._begin_again(earlier, started, debugger)

    async def _begin_again(self, earlier: Trace, started: RunStarted, debugger: Debugger | None) -> Carrier:
        run_id, asked = earlier.run_id, (started.file, started.inputs, started.session)
        if (earlier.file, earlier.root.input, earlier.session) != asked:
            message = (
                f"This key already started run {run_id}, with other inputs. Use a new key for a new run."
            )
            raise Invalid.because("key-reused", message)
        # Asking again must not undo a stop.
        return await self._take_up(run_id, None, debugger, ended=(*_FINAL, "cancelled"))

    def _start(
        self, writer: Writer, checked: Checked, started: RunStarted, debugger: Debugger | None
    ) -> Carrier:
        host = self._host(writer, checked)
        try:
            host.watch(debugger)
            host.emit(
                structs.replace(started, run_id=host.writer.run_id, functions=tuple(sorted(self._functions)))
            )
            self._sign(host)
            host.commit()
        except BaseException:
            host.release()
            raise
        return self._hold(Carrier(self.journal, host), checked)

    async def _take_up(
        self,
        run_id: str,
        act: Callable[[Steerable], None] | None,
        debugger: Debugger | None = None,
        ended: tuple[RunStatus, ...] = _FINAL,
    ) -> Carrier:
        run_id = self.journal.find(run_id).run_id
        writer = await self._claim_or_join(run_id)
        if isinstance(writer, Carrier):
            writer.host.watch(debugger, at_once=True)
            if act:
                act(writer.host)
            return writer
        host = None
        try:
            self.journal.find(run_id)  # It may have been deleted while this waited for it.
            checked = self.as_it_ran(writer.trace)
            status = writer.trace.status
            host = self._host(writer, checked)
            finished = status in ended
            # Carrying on without them would fail nodes that are sound.
            absent = None if finished or act is _stop else _absent_functions(writer.trace, checked)
            if absent and not act:
                raise Invalid.because("unknown-tool", absent)
            if not finished:
                if act is not _stop:
                    check_turn(self.journal, writer.trace)
                host.watch(debugger)
                host.take_over(writes_beside(self.journal, writer.trace), retry_failed=status == "failed")
                self._sign(host)
                if host.trace.is_stopping:
                    host.stop()
            if act:
                act(host)
            if absent:
                host.emit(RunEnded("", time.time(), "waiting", None, f"The decision is recorded. {absent}"))
            host.commit()
        except BaseException:
            (host.release if host else writer.close)()
            raise
        return self._hold(Carrier(self.journal, host, finished=finished or bool(absent)), checked)

    def _sign(self, host: EmbeddedHost) -> None:
        if self.via and not host.trace.via:
            # At the time of the last event, so that it adds nothing to the run's pauses.
            host.emit(Served("", host.trace.updated, self.via))

    async def _claim_or_join(self, run_id: str) -> Writer | Carrier:
        deadline = time.monotonic() + CLAIM_SECONDS
        while time.monotonic() < deadline:
            if carrier := self.carriers.get(run_id):
                if carrier.host.carrying:
                    return carrier
                await asyncio.wait([carrier.task])
            elif writer := self.journal.claim(run_id):
                return writer
            else:
                await asyncio.sleep(0.05)
        message = f"Another process is carrying run {run_id}. Try again when it has ended or is waiting."
        raise Invalid.because("busy", message)

    def preparer(self, checked: Checked) -> Preparer:
        """What answers the steps of a run: the models and tools that each of its files names."""
        resources = {
            name: self.connections.resources(settings) for name, settings in checked.settings.items()
        }
        return lambda order: resources[order.file].prepare(order.kind, order.request)

    def _host(self, writer: Writer, checked: Checked) -> EmbeddedHost:
        answerers = Answerers(self.root, checked.settings)
        return EmbeddedHost(writer, checked.runnable(), self.preparer(checked), answerers.of)

    def _hold(self, carrier: Carrier, checked: Checked) -> Carrier:
        run_id = carrier.host.writer.run_id
        self.carriers[run_id] = carrier
        carrier.task.add_done_callback(lambda _: self.carriers.pop(run_id))
        if otlp := checked.settings[carrier.plan.file].otlp:
            self.telemetry.follow(otlp, carrier)
        return carrier


def _stop(host: Steerable) -> None:
    # Temporal keeps a stop itself.
    if isinstance(host, EmbeddedHost) and host.trace.status == "running":
        host.emit(Stopping("", time.time()))
        host.commit(sync=True)
    host.stop()


def _absent_functions(trace: Trace, checked: Checked) -> str | None:
    if names := sorted(checked.unknown_tools.intersection(trace.functions)):
        return (
            f"The run calls Python tools ({listed(names)}), so a program that registers them must resume it."
        )
    return None


def _user() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):  # a container's user often has no name
        return "unknown"
