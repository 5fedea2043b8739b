"""What another package needs to add a node type or a provider. docs/plugins.md describes it."""

from plait_engine.errors import Failure
from plait_engine.fields import Receives, Route, Shown, Template
from plait_engine.node import Context, Node, Outcome
from plait_engine.ports import ModelReply, ModelRequest
from plait_resources.models.answer import Answer, Passing, Source, Tokens
from plait_resources.models.entries import Model, Provider

__all__ = [
    "Answer",
    "Context",
    "Failure",
    "Model",
    "ModelReply",
    "ModelRequest",
    "Node",
    "Outcome",
    "Passing",
    "Provider",
    "Receives",
    "Route",
    "Shown",
    "Source",
    "Template",
    "Tokens",
]
