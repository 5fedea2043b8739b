"""What the entries under `providers`, `models` and `mcp.servers` have in common."""

from collections.abc import Iterator
from typing import NamedTuple

from plait_engine.document.tree import Keys
from plait_engine.language import tr
from plait_engine.validation import Section, missing_field
from plait_resources.addresses import fault_in_header, fault_in_url
from plait_resources.secrets.references import is_malformed, texts_in


class Fault(NamedTuple):
    keys: Keys
    code: str
    message: str


class Entry(Section):
    def faults(self, name: str) -> Iterator[Fault]:
        """What is wrong with the fields taken together."""
        for keys, text in texts_in(dict(self)):
            if is_malformed(text):
                message = tr(
                    "A variable is written ${NAME}, in letters, digits and _. For a literal ${, write $${."
                )
                yield Fault(keys, "bad-value", message)

    def missing(self, field: str) -> Fault:
        return Fault((), "missing-field", missing_field(field, type(self).model_fields[field].description))

    def misplaced(self, kind: str, *fields: str) -> Iterator[Fault]:
        for field in fields:
            if field in self.model_fields_set:
                yield Fault(
                    (field,),
                    "unknown-field",
                    tr("'{field}' has no meaning for {kind}. Remove it.", field=field, kind=kind),
                )


def address_faults(field: str, url: str, headers: dict[str, str], *, expanded: bool) -> Iterator[Fault]:
    """A URL with variables in it can be judged only once they are filled in."""
    if (expanded or "${" not in url) and (fault := fault_in_url(url)):
        yield Fault((field,), "bad-value", f"'{field}' {fault}")
    for name, value in headers.items():
        if fault := fault_in_header(name, value):
            yield Fault(("headers", name), "bad-value", f"'headers.{name}' {fault}")
