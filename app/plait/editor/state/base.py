"""One commit that the editor compares with. None of this may run on the window's thread."""

from collections import defaultdict
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from plait import git
from plait.checking import Checked, check
from plait.diffing.changes import Change, Concern, Diff
from plait.diffing.choosing import commit_of
from plait.diffing.sides import WORKING_TREE, Commit, Side
from plait.editor.state.overlays import ENDS, Mark, Review
from plait_engine.document.layout import Layout, layout_path, parse_layout
from plait_engine.errors import Invalid
from plait_engine.language import tr

if TYPE_CHECKING:
    from plait.diffing.workflows import Comparison


class Base:
    def __init__(self, label: str, commit: str, root: Path) -> None:
        self.label, self.commit, self.root = label, commit, root
        self._text = cache(lambda name: git.contents_at(root, commit, [name]).get(name))
        self._checked = cache(lambda name: check(self.side.root, name, read=self.side.read))

    @classmethod
    def named(cls, revision: str, root: Path, known: "Base | None") -> "Base":
        label, commit = commit_of(revision, root)
        return known if known and (known.label, known.commit) == (label, commit) else cls(label, commit, root)

    @cached_property
    def side(self) -> Side:
        return Commit.of(self.label, self.commit, Side(WORKING_TREE, self.root, by_git=True))

    def diff(self, unsaved: dict[str, str]) -> Diff:
        """Of the whole project."""
        from plait.diffing.projects import compare

        return compare(self.side, Side(WORKING_TREE, self.root, by_git=True, texts=unsaved))[0]

    def review_of(self, now: Checked) -> Review | None:
        """Most files are as they were, and for those nothing is planned."""
        new = now.plan
        if new is None or self._text(new.file) in (None, new.document.text.encode()):
            return None
        from plait.diffing.safety import concerns_in
        from plait.diffing.workflows import Comparison

        if (old := self._checked(new.file).plan) is None:
            return None
        found = Comparison(old, new)
        risks = [one for one in concerns_in(found, now.settings[new.file]) if one.level == "risk"]
        if not (found.changes or risks):
            return None
        return Review(
            self.label,
            _marks(found, risks),
            len(found.changes),
            [risk.message for risk in risks],
            found.removed,
            found.added_links,
            found.removed_links,
            self._places(new.file) if found.removed else {},
        )

    def _places(self, name: str) -> Layout:
        with suppress(Invalid):
            if data := self._text(layout_path(Path(name)).as_posix()):
                return parse_layout(data.decode("utf-8", "replace"), name)
        return {}


def _mark(change: Change) -> Mark:
    from plait.diffing.phrasing import headline

    if change.status == "added" and change.subject == "node":
        return Mark(tr("new"), "good")
    words = [tr("renamed")] * bool(change.renamed_from) + [tr("moved")] * bool(change.moved)
    return Mark(" · ".join(words + [tr("edited")] * bool(change.edits)), "warn", headline(change))


def _marks(found: "Comparison", risks: list[Concern]) -> dict[str, Mark]:
    marks = {name: _mark(change) for name, change in found.nodes.items() if change.status != "removed"}
    marks |= {ENDS[one.subject]: Mark(tr("edited"), "warn") for one in found.changes if one.subject in ENDS}
    messages: dict[str, list[str]] = defaultdict(list)
    for risk in risks:
        if risk.node:
            messages[risk.node].append(risk.message)
    for name, own in messages.items():
        words = [tr("safety risk"), *([marks[name].words] if name in marks else ())]
        marks[name] = Mark(" · ".join(words), "bad", "\n".join(own))
    return marks
