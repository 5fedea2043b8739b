"""The node types, one file each. Other packages add theirs through the `plait.nodes` entry point."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from importlib.metadata import entry_points

from plait_engine.node import Node
from plait_nodes.agent import Agent
from plait_nodes.approval import Approval
from plait_nodes.code import Code
from plait_nodes.condition import Condition
from plait_nodes.http import Http
from plait_nodes.llm import Llm
from plait_nodes.loop import Loop
from plait_nodes.parallel import Parallel
from plait_nodes.retrieve import Retrieve
from plait_nodes.router import Router
from plait_nodes.set import Set
from plait_nodes.skill import Skill
from plait_nodes.template import Template
from plait_nodes.tool import Tool
from plait_nodes.unconverted import Unconverted
from plait_nodes.workflow import Workflow

_TYPES = (
    Llm,
    Agent,
    Tool,
    Skill,
    Retrieve,
    Condition,
    Router,
    Loop,
    Parallel,
    Approval,
    Set,
    Template,
    Code,
    Http,
    Workflow,
    Unconverted,
)
_BUILT_IN = {node.type_name: node for node in _TYPES}


class _Registry(Mapping[str, type[Node]]):
    """Looks through installed packages only when a name is not built in, which keeps start-up quick."""

    @cached_property
    def _all(self) -> dict[str, type[Node]]:
        added = (entry.load() for entry in entry_points(group="plait.nodes"))
        return _BUILT_IN | {node.type_name: node for node in added if node.type_name not in _BUILT_IN}

    def __getitem__(self, name: str) -> type[Node]:
        return _BUILT_IN.get(name) or self._all[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)


NODE_TYPES = _Registry()
