"""A run and its re-runs take turns, since each learns of the others' writes only as it starts or goes on."""

from plait_engine.errors import Invalid
from plait_engine.journal import Journal
from plait_engine.trace import Trace


def check_turn(journal: Journal, trace: Trace) -> None:
    """Raises `Invalid` while another run of the family is going on."""
    for run in journal.family(trace.family):
        if run.status == "running" and run.run_id != trace.run_id:
            message = f"Run {run.run_id} is going on, and could send the same writes. Stop it, or let it end."
            raise Invalid.because("busy", message)
