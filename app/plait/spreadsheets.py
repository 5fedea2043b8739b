"""CSV that a spreadsheet shows as it is, and never runs."""

import csv
import io
import unicodedata
from collections.abc import Iterable


def safe_csv(rows: Iterable[Iterable[str | float | None]]) -> bytes:
    """Excel reads UTF-8 only after a byte order mark. None is an empty cell."""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [_no_formula(cell) if isinstance(cell, str) else cell and round(cell, 9) for cell in row]
        for row in rows
    )
    return text.getvalue().encode("utf-8-sig")


def _no_formula(text: str) -> str:
    """Excel in Chinese and Japanese also takes the full-width signs for a formula's start."""
    first = unicodedata.normalize("NFKC", text).lstrip()[:1]
    return f"'{text}" if first in ("=", "+", "-", "@") or not text[:1].isprintable() else text
