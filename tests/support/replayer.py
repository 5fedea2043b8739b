"""Replays Temporal histories in a process of its own: `python replayer.py STORE FILE...`."""

import asyncio
import sys
from pathlib import Path

from temporalio.client import WorkflowHistory
from temporalio.worker import Replayer

from plait.temporal.payloads import data_converter
from plait.temporal.workflow import RunWorkflow


async def histories():
    for file in map(Path, sys.argv[2:]):
        yield WorkflowHistory.from_json(file.stem, file.read_text())


async def main():
    replayer = Replayer(workflows=[RunWorkflow], data_converter=data_converter(sys.argv[1]), debug_mode=True)
    await replayer.replay_workflows(histories())


asyncio.run(main())
