"""Says why a text is not YAML, and how to mend it."""

import re

import yaml

from plait_engine import limits
from plait_engine.language import sayable, tr

ANCHOR_NAMES = sayable(
    "Name an anchor with ASCII letters, digits, - and _. Text that starts with * or & needs quotes."
)


class Fault(Exception):
    """A problem at an index, which the document turns into a line and a column."""

    def __init__(self, index: int, message: str, code: str = "syntax") -> None:
        super().__init__(message)
        self.index = index
        self.code = code


def file_too_large() -> str:
    size = limits.FILE_BYTES // limits.MEGABYTE
    return tr("A file may hold {size} MB. Split it into workflows that call each other.", size=size)


def too_deep(index: int) -> Fault:
    return Fault(index, tr("YAML may be nested {most} deep. Flatten this.", most=limits.NESTING), "too-large")


def bad_character(text: str) -> Fault:
    found = yaml.reader.Reader.NON_PRINTABLE.search(text)
    index = found.start() if found else 0
    return Fault(
        index, tr("YAML does not allow the character U+{point:04X}. Delete it.", point=ord(text[index]))
    )


def bad_syntax(text: str, problem: yaml.MarkedYAMLError) -> Fault:
    index = min(len(text), problem.problem_mark.index if problem.problem_mark else 0)
    if "nesting depth" in str(problem.problem):
        return too_deep(index)
    line_start = text.rfind("\n", 0, index) + 1
    line = text[line_start:].partition("\n")[0]
    last_two_lines = text[text.rfind("\n", 0, max(0, line_start - 1)) + 1 : line_start] + line
    fault = str(problem.problem)
    if problem.context and problem.context_mark:
        fault += f" {problem.context} from line {problem.context_mark.line + 1}"
    if conflict := re.search(r"^<{7} ", text, re.MULTILINE):
        index, fault = conflict.start(), tr("it holds git conflict markers")
        mend = tr("Keep one side of each conflict and delete the marker lines.")
    elif text.startswith("\t", index) or "\t" in line[: len(line) - len(line.lstrip())]:
        mend = tr("Indent with spaces, not tabs.")
    elif line.startswith("```"):
        mend = tr("Remove the Markdown fence (```) above and below the YAML.")
    elif space := re.search(r"(?:^[ -]*|:)([\xa0\u3000])", last_two_lines, re.MULTILINE):
        mend = tr(
            "Here or just above, U+{space:04X} only looks like a space. Type a real one.", space=ord(space[1])
        )
    elif line.startswith("%"):
        mend = tr("Remove this directive.")
    elif problem.context in ("while scanning an anchor", "while scanning an alias"):
        mend = tr(ANCHOR_NAMES)
    elif "escape" in fault or "hexdecimal" in fault:
        mend = tr("Between double quotes, write a backslash twice. Or use single quotes.")
    elif "${" in line:
        mend = tr("Put the whole value in quotes when its ${…} is inside […] or {…}, or it holds ': '.")
    elif re.search(r"^[ -]*\w+：", last_two_lines, re.MULTILINE):
        mend = tr("After a key, write an ASCII colon and a space, not '：'.")
    else:
        mend = tr("Check the indentation, quotes and brackets here. Text that holds ': ' needs quotes.")
    return Fault(index, tr("This is not valid YAML: {fault}. {mend}", fault=fault, mend=mend))
