"""Builds items from libyaml's events. Its own composer recurses without limit and loses aliases."""

from collections.abc import Iterable, Sequence
from typing import Any

import yaml
from yaml import AliasEvent, MappingEndEvent, MappingStartEvent, ScalarEvent, SequenceEndEvent

from plait_engine import limits
from plait_engine.collector import collector_paused
from plait_engine.document import dialect
from plait_engine.document.faults import ANCHOR_NAMES, Fault, bad_character, bad_syntax, too_deep
from plait_engine.document.items import Item
from plait_engine.document.scalars import MAY_NOT_BE_TEXT, read_scalar
from plait_engine.language import tr
from plait_engine.values import Json

_COLLECTION_TAGS = {None, "!", "tag:yaml.org,2002:map", "tag:yaml.org,2002:seq"}


class Reader:
    """Reads a text that stands at index `shift` of its file, below the given anchored items."""

    def __init__(self, text: str, shift: int = 0, anchored: Iterable[Item] = (), expansion: int = 0) -> None:
        self.text = text
        self.shift = shift
        self.expansion = expansion
        self.anchored: list[Item] = []
        self.duplicates: list[Fault] = []
        self._anchors = {item.anchor: item for item in anchored}
        self._measures: dict[Item, tuple[int, int]] = {}
        self._links = 0

    def read(self, depth: int = 0) -> Item:
        """Raises `Fault`. `depth` is the number of collections around the text."""
        with collector_paused():
            return self._root(depth)

    def _root(self, depth: int) -> Item:
        end = self.shift + len(self.text)
        try:
            self._next_event = dialect.events(self.text)
        except UnicodeEncodeError:
            raise self._placed(bad_character(self.text)) from None
        except Fault as fault:
            raise self._placed(fault) from None
        try:
            self._next_event()
            if isinstance(self._next_event(), yaml.StreamEndEvent):
                return Item("scalar", end, end, "", None, None)
            (root,) = self._items(yaml.DocumentEndEvent, depth)[0]
            after = self._next_event()
        except yaml.MarkedYAMLError as problem:
            raise self._placed(bad_syntax(self.text, problem)) from None
        except yaml.reader.ReaderError:
            raise self._placed(bad_character(self.text)) from None
        if not isinstance(after, yaml.StreamEndEvent):
            message = tr(
                "A file holds one YAML document. Remove this '---', or move the rest to another file."
            )
            raise Fault(after.start_mark.index + self.shift, message)
        move_end(root, end + 1, end)
        return root

    def _placed(self, fault: Fault) -> Fault:
        fault.index += self.shift
        return fault

    def _items(self, closing: type, depth: int) -> tuple[list[Item], int]:
        """The items up to a closing event, and where that ends. This loop is most of a load's time."""
        next_event, shift, in_mapping = self._next_event, self.shift, closing is MappingEndEvent
        items: list[Item] = []
        while True:
            event = next_event()
            kind = type(event)
            if kind is ScalarEvent:
                value, style, anchor = event.value, event.style, event.anchor
                start = event.start_mark.index + shift
                is_key = in_mapping and not len(items) & 1
                if not is_key and (event.tag or (not style and value[:1] in MAY_NOT_BE_TEXT)):
                    try:
                        value = read_scalar(value, style, event.tag)
                    except ValueError as problem:
                        raise Fault(start, str(problem)) from None
                item = Item("scalar", start, event.end_mark.index + shift, style, anchor, value)
                if anchor:
                    self._name(item)
            elif kind is closing:
                return items, event.end_mark.index + shift
            elif kind is AliasEvent:
                item = self._alias(event, depth)
            else:
                item = self._collection(event, depth + 1)
            items.append(item)

    def _name(self, item: Item) -> None:
        end = self.text.index(f"&{item.anchor}", item.start - self.shift) + len(f"&{item.anchor}")
        # libyaml ends the name of `&a:b` at the colon, and reads the rest as part of the value.
        if self.text[end : end + 1] not in " \t\r\n,]}":
            raise Fault(
                end + self.shift,
                tr("This anchor's name cannot be read. {mend}", mend=tr(ANCHOR_NAMES)),
            )
        item.linked = True
        self._links += 1
        self._anchors[item.anchor] = item
        self.anchored.append(item)

    def _collection(self, event: Any, depth: int) -> Item:
        start, links = event.start_mark.index + self.shift, self._links
        if depth > limits.NESTING:
            raise too_deep(start)
        if event.tag not in _COLLECTION_TAGS:
            raise Fault(start, tr("The tag {tag} has no meaning here. Remove it.", tag=event.tag))
        is_mapping = type(event) is MappingStartEvent
        children, end = self._items(MappingEndEvent if is_mapping else SequenceEndEvent, depth)
        style = "flow" if event.flow_style else ""
        value = self.mapping(children) if is_mapping else [child.value for child in children]
        linked = self._links != links
        item = Item(
            "mapping" if is_mapping else "sequence", start, end, style, event.anchor, value, children, linked
        )
        if item.anchor:
            self._name(item)
        return item

    def mapping(self, children: Sequence[Item]) -> dict[str, Json]:
        own: dict[str, Json] = {}
        merged: dict[str, Json] | None = None
        pairs = iter(children)
        for key in pairs:
            name, value = key.value, next(pairs).value
            if type(name) is not str:
                message = tr(
                    "A key must be text. If this is a value that starts with { or [, put it in quotes."
                )
                raise Fault(key.start, message)
            if name == "<<" and key.is_merge_key:
                twice, merged = merged is not None, merge(value)
                self._links += 1
                if merged is None:
                    raise Fault(key.start, tr("'<<' merges mappings. Give it an alias of one."))
            else:
                twice, own[name] = name in own, value
            if twice:
                message = tr("The key '{name}' is given twice. Keep one of them.", name=name)
                self.duplicates.append(Fault(key.start, message, "duplicate-key"))
        return merged | own if merged else own

    def _alias(self, event: Any, depth: int) -> Item:
        start, target = event.start_mark.index + self.shift, self._anchors.get(event.anchor)
        if target is None:
            message = tr(
                "No anchor &{anchor} ends above this line. If this is text, put it in quotes.",
                anchor=event.anchor,
            )
            raise Fault(start, message)
        size, height = self._measure(target)
        if depth + height > limits.NESTING:
            raise too_deep(start)
        self.expansion += size
        if self.expansion > limits.ALIAS_EXPANSION:
            message = tr(
                "Aliases may add {most} MB to a file, and these add more. Put the repeated value in a "
                "set node and refer to that.",
                most=limits.ALIAS_EXPANSION // limits.MEGABYTE,
            )
            raise Fault(start, message, "too-large")
        self._links += 1
        return Item("alias", start, event.end_mark.index + self.shift, "", None, target.value, [target], True)

    def _measure(self, item: Item) -> tuple[int, int]:
        """An item's size and height with its aliases written out."""
        item = item.resolved
        if item.kind == "scalar":
            return 10 + item.end - item.start, 0
        if item not in self._measures:
            parts = [self._measure(child) for child in item.children]
            height = 1 + max((part[1] for part in parts), default=0)
            self._measures[item] = 10 + sum(part[0] for part in parts), height
        return self._measures[item]


def merge(value: Json) -> dict[str, Json] | None:
    """What `<<` brings in, or None if it cannot take this value."""
    sources = value if isinstance(value, list) else [value]
    if not all(isinstance(source, dict) for source in sources):
        return None
    return {name: data for source in reversed(sources) for name, data in source.items()}


def move_end(item: Item, old: int, new: int) -> None:
    """Moves the marks of a newly read item that lie on the token after it."""
    while item.end == old:
        item.end = new
        if item.start == old:
            item.start = new
        if not item.is_block_collection:
            return
        if item.kind == "mapping":
            move_end(item.children[-2], old, new)
        item = item.children[-1]
