"""Plait's Python API. docs/python.md describes it.

Names are imported when first used, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from plait.chatting import Chat as Chat
    from plait.chatting import Piece as Piece
    from plait.chatting import Reply as Reply
    from plait.chatting import chat as chat
    from plait.conversations import Conversation as Conversation
    from plait.conversations import Turn as Turn
    from plait.debugging import Debugger as Debugger
    from plait.debugging import Pins as Pins
    from plait.evaluation.concluding import set_baseline as set_baseline
    from plait.evaluation.results import EvalResult as EvalResult
    from plait.evaluation.running import Evaluation as Evaluation
    from plait.evaluation.running import evaluate as evaluate
    from plait.history import History as History
    from plait.project import Project as Project
    from plait.results import Pending as Pending
    from plait.results import Result as Result
    from plait.runs import Run as Run
    from plait_engine import events as events
    from plait_engine.errors import Diagnostic as Diagnostic
    from plait_engine.errors import Failure as Failure
    from plait_engine.errors import Invalid as Invalid
    from plait_engine.errors import JournalError as JournalError
    from plait_engine.errors import NoAnswer as NoAnswer
    from plait_engine.errors import PlaitError as PlaitError

_ERRORS = ("Diagnostic", "Failure", "Invalid", "JournalError", "NoAnswer", "PlaitError")
_HOMES = {
    "Project": "plait.project",
    "History": "plait.history",
    "Pending": "plait.results",
    "Result": "plait.results",
    "Run": "plait.runs",
    **dict.fromkeys(("chat", "Chat", "Piece", "Reply"), "plait.chatting"),
    **dict.fromkeys(("Conversation", "Turn"), "plait.conversations"),
    **dict.fromkeys(("evaluate", "Evaluation"), "plait.evaluation.running"),
    "EvalResult": "plait.evaluation.results",
    "set_baseline": "plait.evaluation.concluding",
    **dict.fromkeys(("Debugger", "Pins"), "plait.debugging"),
    **dict.fromkeys(_ERRORS, "plait_engine.errors"),
}


def __getattr__(name: str) -> Any:
    if name == "events":
        return import_module("plait_engine.events")
    if name not in _HOMES:
        raise AttributeError(f"module 'plait' has no attribute '{name}'")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted([*_HOMES, "events"])
