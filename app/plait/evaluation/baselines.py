"""What is committed of an eval: each row's scores, and none of its text."""

from collections.abc import Mapping
from pathlib import Path

import msgspec
from msgspec import Struct, structs

from plait_engine.document.files import write_text
from plait_engine.errors import Invalid
from plait_engine.language import tr
from plait_engine.values import Json, to_json

FORMAT = 1
BASELINE_SUFFIX = ".baseline.json"
# The measure that is 100 for a run that passes every scorer.
PASSED = "passed"


class RowScores(Struct, frozen=True):
    """`key` is a digest of the row's inputs and expectations. Each measure has a score for each repeat."""

    key: str
    scores: dict[str, list[float]]

    def __post_init__(self) -> None:
        counts = set(map(len, self.scores.values()))
        if PASSED not in self.scores or len(counts) != 1 or 0 in counts:
            raise ValueError(f"a row needs '{PASSED}', and as many scores for each measure")


class Standing(Struct, frozen=True):
    """One variant. Cost and tokens are means for a run. It is `noisy` if a real model had a part in it."""

    score: float
    cost_usd: float | None
    tokens: float
    scripted: bool
    noisy: bool
    rows: dict[str, RowScores]


class Baseline(Struct, frozen=True):
    """One eval. `scorers` has a digest of each scorer, since scores by different rules do not compare."""

    scorers: dict[str, str]
    variants: dict[str, Standing]


class _Format(Struct):
    format: int


class _File(_Format):
    evals: dict[str, Baseline]


def baseline_path(evals_file: Path) -> Path:
    return evals_file.with_name(evals_file.stem + BASELINE_SUFFIX)


def parse_baselines(text: str | None, name: str = "") -> dict[str, Baseline]:
    """By the evals' names. Without a text there are none."""
    if text is None:
        return {}
    text = text.removeprefix("\ufeff")
    try:
        if msgspec.json.decode(text, type=_Format).format > FORMAT:
            raise Invalid.because(
                "newer-format", tr("A newer Plait wrote this baseline. Upgrade Plait."), name
            )
        return msgspec.json.decode(text, type=_File).evals
    except (msgspec.DecodeError, RecursionError) as problem:
        cause = tr("it holds a merge conflict") if "\n=======" in text else problem
        message = tr(
            "This baseline cannot be read: {cause}. Restore it, or delete it and set it again.", cause=cause
        )
        raise Invalid.because("syntax", message, name) from None


def read_baselines(path: Path, name: str) -> dict[str, Baseline]:
    return parse_baselines(path.read_text("utf-8", "replace") if path.is_file() else None, name)


def write_baselines(path: Path, baselines: Mapping[str, Baseline]) -> None:
    """A row to a line, in a fixed order and with no date, so that a diff shows only what changed."""
    document = {"format": FORMAT, "evals": dict(sorted(baselines.items()))}
    write_text(path, _laid_out(document, "") + "\n")


def _laid_out(value: Json, indent: str) -> str:
    if isinstance(value, RowScores):
        short = {name: [_short(score) for score in scores] for name, scores in value.scores.items()}
        return to_json({"key": value.key, "scores": short})
    if isinstance(value, Struct):
        value = structs.asdict(value)
    if not (isinstance(value, dict) and value):
        return to_json(value)
    inner = f"{indent}  "
    lines = (f"{inner}{to_json(key)}: {_laid_out(item, inner)}" for key, item in value.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def _short(score: float) -> float:
    return int(score) if score == int(score) else score
