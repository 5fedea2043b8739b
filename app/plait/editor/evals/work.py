"""What the Evals tab does away from the window's thread: finding a sheet's evals, and running one."""

import asyncio
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from plait.editor.kit.tasks import words_of
from plait.editor.state import trust
from plait.editor.state.checks import reader
from plait.editor.state.workspace import Workspace
from plait.evaluation.concluding import last_result
from plait.evaluation.places import evals_of, evals_under, is_evals_file
from plait.evaluation.results import EvalResult
from plait.evaluation.sections import eval_names
from plait.folders import SETTINGS_FILE, name_in
from plait_engine.document.tree import Document
from plait_engine.errors import Invalid
from plait_engine.language import tr
from plait_engine.values import to_json
from plait_resources.skills.catalog import Catalog

if TYPE_CHECKING:
    from plait.evaluation.loading import Eval
    from plait.evaluation.running import Evaluation
    from plait.project import Project


class Found(NamedTuple):
    """`file` is where a sheet's evals are, or would go. `fault` is why they cannot be listed."""

    file: str = ""
    exists: bool = False
    names: tuple[str, ...] = ()
    name: str = ""
    result: EvalResult | None = None
    fault: str = ""


def located(refusal: Invalid) -> str:
    """Its first problem with its place, which is in a file that may not be open."""
    first, more = refusal.diagnostics[0], len(refusal.diagnostics) - 1
    place = ":".join(str(part) for part in (first.file, first.line) if part)
    words = f"{place}: " * bool(place) + words_of(Invalid([first]))
    return tr("{problem} (and {more:,} more)", problem=words, more=more) if more else words


def everything(root: Path) -> dict[str, str | None]:
    """The project's files of evals, and then those that its skills could have, each with its skill."""
    found: dict[str, str | None] = {name_in(root, path): None for path in evals_under(root)}
    for family in Catalog.at(root).families.values():
        found.setdefault(name_in(root, evals_of(root / family.current.file)), family.current.file)
    return found


def find(root: Path, subject: str, wanted: str, read: Callable[[str], str]) -> Found:
    path = root / subject
    file = name_in(root, path if is_evals_file(path) else evals_of(path))
    if not (root / file).exists():
        return Found(file)
    try:
        names = tuple(eval_names(Document(read(file), file)))
        name = wanted if wanted in names else names[0]
        return Found(file, True, names, name, last_result(root, file, name))
    except Invalid as refusal:
        return Found(file, True, fault=located(refusal))


async def prepare(workspace: Workspace, file: str, name: str, *, resume: bool | None) -> "Evaluation | None":
    """None if the user does not trust what it would start or contact."""
    if (settings := workspace.sheet_named(SETTINGS_FILE)) and settings.unsaved:
        raise Invalid.because(
            "unsaved", tr("An eval reads {file} from disk. Save it first.", file=SETTINGS_FILE)
        )
    read = reader(workspace.root, workspace.sheets)

    def make(project: "Project") -> "tuple[Evaluation, list[trust.Permission]]":
        from plait.evaluation.loading import load
        from plait.evaluation.running import Evaluation

        if not (specs := load(project, project.root / file, [name], read)):
            raise Invalid.because(
                "usage", tr("There is no eval '{name}' any more. Choose another.", name=name), file
            )
        return Evaluation(project, specs[0], resume=resume), list(dict.fromkeys(_permissions(specs[0])))

    evaluation, needed = await workspace.engine.call(lambda project: asyncio.to_thread(make, project))
    return evaluation if await workspace.permitted(needed) else None


def _permissions(spec: "Eval") -> Iterator[trust.Permission]:
    from plait.evaluation.scorers import Judge, Python

    for checked, model in spec.variants.values():
        yield from trust.for_run(checked, model)
    if not (data := (spec.root / spec.data_file).resolve()).is_relative_to(spec.root):
        yield trust.Permission(tr("read the data set {path}", path=data), to_json(["data set", str(data)]))
    first = next(iter(spec.variants.values())).checked
    for scorer in (scoring.scorer for scoring in spec.scorings.values()):
        if isinstance(scorer, Judge):
            yield from trust.for_run(first, scorer.model)
        elif isinstance(scorer, Python):
            words = tr("run the Python scorer {function} of {file}", function=scorer.function, file=spec.file)
            words = trust.with_interpreter(words, scorer.python)
            yield trust.Permission(words, to_json(["scorer", spec.file, scorer.function, scorer.python]))
