"""The files beside a Prompt flow graph: its templates, and Python that must run without Prompt flow."""

import ast
from pathlib import Path, PurePosixPath

from plait.importers import python
from plait.importers.drafting import Draft, slug
from plait.importers.expressions import Unconvertible
from plait_engine.document.files import read_text
from plait_engine.errors import Invalid
from plait_engine.language import tr

# These only tell Prompt flow about a function, or show it a figure.
_DECORATORS, _METRIC = ("tool", "trace"), "log_metric"
_NO_METRIC = 'def log_metric(key, value):\n    """Prompt flow showed these beside a batch run."""\n'


class Code:
    def __init__(self, draft: Draft, folder: Path) -> None:
        self.draft, self.folder = draft, folder

    def text(self, name: str) -> str:
        path = (self.folder / name.replace("\\", "/")).resolve()
        is_inside = path.is_relative_to(self.folder)
        if not is_inside or any(part.startswith(".") for part in path.relative_to(self.folder).parts):
            raise Unconvertible(
                tr("Its file {name} is hidden, or outside the flow's folder. Copy it in first.", name=name)
            )
        try:
            text = read_text(path, name).removeprefix("\ufeff").replace("\r\n", "\n")
        except Invalid as refusal:
            raise Unconvertible(
                tr(
                    "Its file {name} is of no use. {message}",
                    name=name,
                    message=refusal.diagnostics[0].message,
                )
            ) from None
        return str(
            self.draft.secrets.removed_from(self.draft.secrets.defused(text), slug(self.folder.name, "flow"))
        )

    def adopt(self, name: str, node: str) -> tuple[str, ast.FunctionDef | ast.AsyncFunctionDef, bool]:
        """Copies a tool and what it imports. Gives its file, its function, and whether it only reads."""
        name = PurePosixPath(name.replace("\\", "/")).as_posix()
        function = _tool_in(python.parsed(self.text(name)))
        if function is None or not name.endswith(".py") or ".." in name or name.startswith("/"):
            raise Unconvertible(tr("Its file {name} is no Python with a function marked @tool.", name=name))
        if any("Connection" in ast.unparse(one.annotation) for one in function.args.args if one.annotation):
            raise Unconvertible(
                tr("Its code takes a Prompt flow connection. Use an llm or http node in its place.")
            )
        if any(module.startswith(".") for module in python.imports_of(python.parsed(self.text(name)))):
            raise Unconvertible(
                tr("Its code has a relative import, and Plait runs a file outside any package.")
            )
        files, waiting, only_reads = dict[str, str](), [name], True
        for file in waiting:
            if file in files:
                continue
            code = _without_prompt_flow(self.text(file))
            tree = python.parsed(code)
            local = {module: found for module in _modules(tree) if (found := self._module(module, file))}
            waiting += [path for found in local.values() for path in found]
            python.need_packages(self.draft, tree, node, frozenset(m.partition(".")[0] for m in local))
            only_reads = only_reads and python.only_reads(tree, local)
            files[file] = python.with_secrets(self.draft, code, node, {})
        if not only_reads:
            self.draft.remark(
                node,
                tr("Its code may reach files or the network, and a data file that it reads was not copied."),
            )
        if (home := self.draft.connections.folder) and "/" in name and len(files) > 1:
            # Plait looks beside the file and at the project's root, and the flow's folder is neither.
            files[name] = python.with_preamble(files[name], f"import sys\n\nsys.path.append({home!r})\n")
        self.draft.files |= files
        return self.draft.connections.folder + name, function, only_reads

    def _module(self, module: str, importer: str) -> list[str]:
        """The flow's own files that an import runs."""
        dots = len(module) - len(module.lstrip("."))
        home, parts = PurePosixPath(importer).parent, module.lstrip(".").split(".")
        for base in (home,) if dots else (home, PurePosixPath()):
            packages = [base.joinpath(*parts[:count], "__init__.py") for count in range(1, len(parts) + 1)]
            wanted = (*packages, base / f"{'/'.join(parts)}.py")
            if found := [path.as_posix() for path in wanted if (self.folder / path).is_file()]:
                return found
        return []


def _modules(tree: ast.Module) -> list[str]:
    members = (
        f"{'.' * node.level}{node.module + '.' if node.module else ''}{alias.name}"
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    )
    return [*python.imports_of(tree), *members]


def _name_of(decorator: ast.expr) -> str:
    return ast.unparse(decorator).partition("(")[0].rpartition(".")[2]


def _tool_in(tree: ast.Module) -> ast.FunctionDef | ast.AsyncFunctionDef | None:
    functions = (node for node in tree.body if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef))
    return next((node for node in functions if "tool" in map(_name_of, node.decorator_list)), None)


def _without_prompt_flow(code: str) -> str:
    tree, dropped, has_metric = python.parsed(code), list[ast.stmt | ast.expr](), False
    for node in tree.body:
        if isinstance(node, ast.ImportFrom) and (node.module or "").partition(".")[0] == "promptflow":
            names = {alias.name for alias in node.names}
            if others := (names & python.names_of(tree)) - {*_DECORATORS, _METRIC}:
                raise Unconvertible(tr("Its code uses Prompt flow's {others}.", others=min(others)))
            dropped.append(node)
            has_metric = has_metric or _METRIC in names
    for part in ast.walk(tree) if dropped else ():
        if isinstance(part, ast.FunctionDef | ast.AsyncFunctionDef):
            dropped += [one for one in part.decorator_list if _name_of(one) in _DECORATORS]
    gone = {line for part in dropped for line in range(part.lineno, (part.end_lineno or part.lineno) + 1)}
    code = (
        "\n".join(line for number, line in enumerate(code.split("\n"), 1) if number not in gone).strip()
        + "\n"
    )
    if any(name.partition(".")[0] == "promptflow" for name in python.imports_of(python.parsed(code))):
        raise Unconvertible(tr("Its code needs Prompt flow itself."))
    code = python.with_preamble(code, f"{_NO_METRIC}\n") if has_metric else code
    if (tool := _tool_in(tree)) and tool.name != "main":
        if any(getattr(node, "name", None) == "main" for node in tree.body):
            raise Unconvertible(tr("Its code has a function main already, beside the tool."))
        code += f"\n\nmain = {tool.name}\n"
    return code
