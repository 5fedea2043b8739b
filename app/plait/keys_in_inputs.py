"""Keeps the project's own keys out of a run's inputs, which the journal stores as they are."""

import os
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from plait.checking import Checked
from plait.folders import SETTINGS_FILE
from plait_engine.errors import Failure, Invalid
from plait_engine.values import Json, to_json
from plait_resources.models.vendors import VENDORS
from plait_resources.secrets.references import KEY_LIKE, is_credential_name, names_in
from plait_resources.secrets.variables import read_dotenv

_SECRET = re.compile(r"\$\{secrets\.(\w+)\}")


def refuse_keys(checked: Checked, inputs: Json) -> None:
    """Only a variable that the project itself uses counts: any other is the caller's to pass."""
    texts = tuple(checked.texts.values())
    stamps = tuple(_stamp(f"{checked.root}/{name}") for name in (SETTINGS_FILE, ".env"))
    given = ""
    for name, stored in _credentials(checked.root, texts, stamps).items():
        key = os.environ.get(name, "").strip() or stored
        if KEY_LIKE.fullmatch(key) and key in (given := given or to_json(inputs)):
            raise Invalid.because(
                "literal-secret",
                f"An input holds the value of {name}, and inputs are stored with the run. Take it out. "
                f"An http node can send it as ${{secrets.{name}}}.",
            )


def _stamp(path: str) -> int:
    try:
        return os.stat(path).st_mtime_ns  # noqa: PTH116 (every run comes here, and Path is slower)
    except OSError:
        return 0


@lru_cache(maxsize=32)
def _credentials(root: Path, texts: tuple[str, ...], stamps: tuple[int, ...]) -> dict[str, str]:
    """Each with its value in .env, if it has one."""
    settings = (root / SETTINGS_FILE).read_text("utf-8", "replace") if stamps[0] else ""
    stored: dict[str, str] = {}
    with suppress(Failure):  # Whatever needs a variable reports this.
        stored = read_dotenv(root) if stamps[1] else {}
    whole = "\n".join((settings, *texts))
    whole += "".join(vendor.entry["api_key"] for vendor in VENDORS.values())
    names = [*filter(is_credential_name, names_in(whole)), *_SECRET.findall(whole)]
    return {name: stored.get(name, "") for name in names}
