"""The id that a node gets from the tool, base or skill that it uses."""

import re


def id_for(name: str) -> str:
    return re.sub(r"\W|^\d", "_", name)
