import re
import shlex
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "skills.md"


def test_the_examples_print_what_the_page_shows(command):
    compared = 0
    for title, body in re.findall(
        r'^```\w+(?: title="(.+?)")?\n(.*?)^```', PAGE.read_text("utf-8"), re.M | re.S
    ):
        if title:
            (command.root / title).parent.mkdir(parents=True, exist_ok=True)
            (command.root / title).write_text(body, "utf-8")
        for line, shown in re.findall(r"^\$ plait (.*)\n((?:[^$].*\n)*)", body, re.M):
            done = command(*shlex.split(line))
            assert done.out + done.err == shown
            compared += 1
    assert compared >= 7
