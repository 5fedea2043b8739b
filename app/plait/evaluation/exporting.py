"""Results as a spreadsheet."""

from collections.abc import Iterable
from pathlib import Path

from plait.evaluation.results import EvalResult
from plait.history.secrets import Hider
from plait.spreadsheets import safe_csv

_BEFORE = ("file", "eval", "row", "inputs", "variant", "repeat", "state")
_AFTER = ("output", "reason", "input_tokens", "output_tokens", "cost_usd", "seconds", "scripted", "run")


def to_csv(root: Path, results: Iterable[EvalResult]) -> bytes:
    """A line for each run. Secrets are taken out, and no text can be taken for a formula."""
    results = list(results)
    scorers = list(dict.fromkeys(name for result in results for name in result.scorers))
    lines: list[list[str | float | None]] = [[*_BEFORE, *(f"score: {name}" for name in scorers), *_AFTER]]
    for result in results:
        labels = {row.id: row.label for row in result.rows}
        for cell in result.cells:
            scores = (cell.scores[name].score if name in cell.scores else None for name in scorers)
            usage = cell.usage
            lines.append(
                [
                    *(result.file, result.name, cell.row, labels[cell.row], cell.variant, cell.repeat + 1),
                    *(cell.state, *scores, cell.output, cell.reason),
                    *(usage.input_tokens, usage.output_tokens, usage.cost_usd, cell.seconds),
                    *("yes" if cell.scripted else "no", cell.run_id),
                ]
            )
    return safe_csv(Hider(root, {}, lines).hide(lines))
