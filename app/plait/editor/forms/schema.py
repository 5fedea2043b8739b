"""A JSON Schema as rows. Keywords that have no control of their own are kept, and listed under "more"."""

from msgspec import UNSET
from PySide6.QtWidgets import QCheckBox, QWidget

from plait.editor.forms.base import Editor, OnChange, labelled, with_key
from plait.editor.forms.rows import Key, Rows
from plait.editor.forms.shapes import Schema, listed_in, properties_of, simplified
from plait.editor.forms.value import ValueEditor
from plait.editor.kit.icons import icon
from plait.editor.kit.widgets import Choice, WordedChoice, clear, column, framed, row, tool
from plait_engine.language import sayable, tr
from plait_engine.schemas import TYPES
from plait_engine.values import Json, as_text

_ANY = "any"
_STRUCTURE = ("type", "properties", "required", "items")
_TEXT_ONLY, _ANY_JSON, _WITH_SCHEMA = sayable("Text"), sayable("Any JSON"), sayable("JSON with a schema")


class SchemaEditor(Editor):
    """With `short`, a schema that only names a type is written as that name, as inputs may be."""

    def __init__(self, name: str, on_change: OnChange, *, short: bool = False) -> None:
        super().__init__(name, on_change)
        self.short = short
        self.choice = Choice(tr("Type of {name}", name=name))
        self.choice.textActivated.connect(self._retype)
        self.more = tool("dots-horizontal", tr("More about {name}", name=name), self.draw)
        self.more.setCheckable(True)
        self.first_line = row(self.choice, self.more)
        self.first_line.setStretch(0, 1)
        self.inside = column()
        self.parts.addLayout(self.first_line)
        self.parts.addLayout(self.inside)
        self.needed: dict[Key, QCheckBox] = {}

    @property
    def schema(self) -> Schema:
        value = self.value
        return {"type": value} if isinstance(value, str) else value if isinstance(value, dict) else {}

    def _store(self, schema: Schema) -> None:
        self.put(schema["type"] if self.short and list(schema) == ["type"] else schema)

    def draw(self) -> None:
        schema = self.schema
        declared = as_text(schema.get("type", _ANY))
        self.choice.clear()
        self.choice.addItems(list(dict.fromkeys([*TYPES, _ANY, declared])))
        self.choice.setCurrentText(declared)
        self.more.setIcon(icon("dots-horizontal", "accent" if schema.keys() - set(_STRUCTURE) else "muted"))
        clear(self.inside)
        if self.more.isChecked():
            self._nest(self._notes())
        if declared == "object":
            self._nest(self._fields())
        elif declared == "array":
            items = SchemaEditor(
                tr("items of {name}", name=self.name), lambda value: self._set("items", value or UNSET)
            )
            items.show_value(schema.get("items", {}))
            self._nest(labelled(tr("each item"), items))

    def _nest(self, widget: QWidget) -> None:
        self.inside.addWidget(framed(column(widget, margins=(8, 0, 0, 0)), "nested"))

    def _set(self, key: str, value: Json) -> None:
        self._store(with_key(self.schema, key, value))

    def _retype(self, name: str) -> None:
        if name != as_text(self.schema.get("type", _ANY)) and name in (*TYPES, _ANY):
            kept = {key: value for key, value in self.schema.items() if key not in _STRUCTURE[1:]}
            self._store(with_key(kept, "type", UNSET if name == _ANY else name))
            self.draw()

    def _notes(self) -> Editor:
        shape = simplified({key: value for key, value in self.schema.items() if key in _STRUCTURE})
        known = {
            "description": {"type": "string"},
            "default": shape,
            "enum": {"type": "array", "items": shape},
        }

        def changed(notes: Json) -> None:
            merged = self.schema | notes
            self._store({key: value for key, value in merged.items() if key in notes or key in _STRUCTURE})

        editor = ValueEditor(self.name, changed, {"type": "object", "properties": known}, bare=True)
        editor.show_value({key: value for key, value in self.schema.items() if key not in _STRUCTURE})
        return editor

    def _fields(self) -> Editor:
        def make(key: Key, on_change: OnChange) -> Editor:
            editor, needed = SchemaEditor(f"{self.name}.{key}", on_change), QCheckBox(tr("required"))
            needed.setAccessibleName(tr("{name} is required", name=f"{self.name}.{key}"))
            needed.setChecked(key in listed_in(self.schema, "required"))
            needed.clicked.connect(lambda: self._require(key, needed.isChecked()))
            editor.first_line.insertWidget(1, needed)
            self.needed[key] = needed
            return editor

        def changed(fields: Json, renamed: dict[str, str] | None = None) -> None:
            old = properties_of(self.schema)
            names = [(renamed or {}).get(name, name) for name in listed_in(self.schema, "required")]
            required = [name for name in names if name in fields or name not in old]
            required += [] if renamed else [name for name in fields if name not in old]
            self._store(with_key(with_key(self.schema, "properties", fields), "required", required or UNSET))
            rows.show_value(fields)
            for key in rows.editors:
                self.needed[key].setChecked(key in required)

        def rename(old: str, new: str) -> None:
            changed({new if key == old else key: value for key, value in rows.value.items()}, {old: new})

        rows = Rows(self.name, changed, make, fresh={"type": "string"}, rename=rename)
        rows.show_value(properties_of(self.schema))
        return rows

    def _require(self, key: Key, needed: bool) -> None:
        others = [name for name in listed_in(self.schema, "required") if name != key]
        self._set("required", [*others, *[key] * needed] or UNSET)


class OutputSchemaEditor(Editor):
    """Nothing, the word json, or a schema."""

    def draw(self) -> None:
        clear(self.parts)
        values = {_TEXT_ONLY: UNSET, _ANY_JSON: "json", _WITH_SCHEMA: {"type": "object"}}
        has_schema = isinstance(self.value, dict)
        shown = _WITH_SCHEMA if has_schema else _ANY_JSON if self.value == "json" else _TEXT_ONLY
        choice = WordedChoice(self.name, values)
        choice.choose(shown)
        choice.activated.connect(lambda: None if choice.key == shown else self.replace(values[choice.key]))
        self.parts.addWidget(choice)
        if has_schema:
            editor = SchemaEditor(self.name, self.put)
            editor.show_value(self.value)
            self.parts.addWidget(editor)
