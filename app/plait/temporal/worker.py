"""A process that takes the workflows and steps of one queue."""

from datetime import timedelta

from temporalio.client import Client
from temporalio.worker import Worker

from plait.project import Project
from plait.temporal.activities import HEARTBEAT_SECONDS, Activities
from plait.temporal.workflow import RunWorkflow


def make_worker(client: Client, queue: str, project: Project, concurrency: int, grace: float) -> Worker:
    return Worker(
        client,
        task_queue=queue,
        workflows=[RunWorkflow],
        activities=Activities(project).all,
        max_concurrent_activities=concurrency,
        graceful_shutdown_timeout=timedelta(seconds=grace),
        max_heartbeat_throttle_interval=timedelta(seconds=HEARTBEAT_SECONDS),
        # How long a run stays tied to a worker that has died.
        sticky_queue_schedule_to_start_timeout=timedelta(seconds=3),
        # Runs the scheduler on this loop, as the embedded host does. On a thread, the SDK takes any two
        # seconds of work for a deadlock, and could never load a large workflow or journal.
        debug_mode=True,
    )
