"""What a Dify variable is in Plait, at the place where it is read."""

from collections.abc import Callable
from typing import TypeAlias

from plait.importers.dify.export import Export, Source, around
from plait.importers.drafting import START, Draft, Step
from plait.importers.expressions import Unconvertible, Value, keyed, literal, plain
from plait_engine.language import tr
from plait_engine.values import Json

# A conversation's or a loop's variable: its owner, and its name.
Slot: TypeAlias = tuple[str, str]
Outputs: TypeAlias = Callable[[str], Value]

CONVERSATION = "conversation"
ANSWER: Slot = ("", "answer")
# Dify counted a conversation's turns from 0 for a while, and from 1 before and since.
_FROM_ZERO = (0, 1, 4), (0, 4, 0)


class Variables:
    """An assigned variable has no one place in Plait. It is read from the last assigner that ran."""

    def __init__(self, export: Export, draft: Draft) -> None:
        self.export, self.draft = export, draft
        self.outputs: dict[str, Outputs] = {}
        self.slots: dict[Slot, Value] = {}
        self.written: dict[Slot, None] = {}
        self._settings: Step | None = None
        for name, one in export.conversation.items():
            self.slots[CONVERSATION, name] = Value.of(keyed("trigger.memory", name), type=one.value_type)

    def assign(self, slot: Slot, value: Value) -> None:
        old = self.slots.get(slot, Value())
        self.slots[slot] = Value(value.options + old.options, old.type or value.type)
        self.written[slot] = None

    def secret(self, selector: Json) -> str | None:
        """The mark of the secret that a selector names, if it names one."""
        found = (
            self.export.environment.get(selector[1]) if len(selector) > 1 and selector[0] == "env" else None
        )
        return found.value if found and found.value_type == "secret" else None

    def value(self, selector: Json, reader: Source | None) -> Value:
        """Without options if the variable does not exist, or not yet."""
        if not isinstance(selector, list) or len(selector) < 2:
            return Value()
        owner, name, *keys = map(str, selector)
        source = self.export.nodes.get(owner)
        if (owner, name) in self.slots:
            value = self.slots[owner, name]
        elif owner == "sys" or (source and source.type == "start" and name.startswith("sys.")):
            value = self.system(name.removeprefix("sys."))
        elif owner == "env" and name in self.export.environment:
            value = self._setting(name)
        elif source and owner in self.outputs and (not source.parent or source.parent in around(reader)):
            value = self.outputs[owner](name)
        else:
            value = Value()
        if keys and value.type == "file":
            if keys != ["url"]:
                raise Unconvertible(
                    tr("It reads a file's {keys}, and in Plait a file is only its path.", keys=keys[0])
                )
            return Value(value.options, "string")
        for key in keys:
            value = value.key(key)
        return value

    def system(self, name: str) -> Value:
        inputs = self.draft.inputs
        if name == "query":
            inputs.setdefault("message", "string")
            return Value.of("trigger.message", type="string")
        if name in ("files", "history"):
            inputs.setdefault(name, {"type": "array", "default": []})
            return Value.of(f"trigger.{name}", type="array[file]" if name == "files" else "array[object]")
        if name == "dialogue_count":
            self.system("history")
            first = int(not _FROM_ZERO[0] <= self.export.version < _FROM_ZERO[1])
            words = tr(
                "A conversation's first turn counts as {first}, as in the Dify that wrote this export.",
                first=first,
            )
            self.draft.remark(None, words)
            return Value.of("int(len(trigger.history) / 2" + " + 1" * first + ")", type="number")
        # These key what is kept elsewhere, so with a default all users would share it.
        is_key = name in ("user_id", "conversation_id")
        inputs.setdefault(name, "string" if is_key else {"type": "string", "default": ""})
        words = tr("which each run must be given") if is_key else tr("which is empty unless you give it")
        if name == "conversation_id":
            words = tr("which a conversation fills in with its session id")
        self.draft.remark(
            None, tr("Dify's sys.{name} is now the input '{name}', {words}.", name=name, words=words)
        )
        return Value.of(keyed("trigger", name), type="string")

    def _setting(self, name: str) -> Value:
        variable = self.export.environment[name]
        if variable.value_type == "secret":
            raise Unconvertible(
                tr("It reads the secret {name}, which Plait gives only to requests and code.", name=name)
            )
        if self._settings not in self.draft.steps:
            values = {
                key: plain(one.value)
                for key, one in self.export.environment.items()
                if one.value_type != "secret"
            }
            steps: list[Step] = []
            self._settings = self.draft.add(
                steps, self.draft.claim("env"), {"type": "set", "value": values}, "", [START]
            )
            self.draft.steps[:0] = steps
        assert self._settings is not None
        return Value.of(keyed(self._settings.id, name), type=variable.value_type)


def zero(type: str) -> Json:
    if type.startswith("array"):
        return []
    return {"object": {}, "number": 0, "integer": 0, "float": 0, "boolean": False, "bool": False}.get(
        type, ""
    )


def constant(value: Json, type: str = "") -> Value:
    return Value.of(literal(value), type=type)
