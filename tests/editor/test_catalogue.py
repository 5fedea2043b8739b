import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QLocale

from plait.editor.kit import translation
from plait.editor.kit.translation import CATALOGUES, language_for

CHECKOUT = Path(__file__).parents[2]


def texts(folder):
    messages = ElementTree.parse(folder / "zh_CN.ts").iter("message")
    return {one.findtext("source"): one.findtext("translation") for one in messages}


def test_the_catalogue_is_current_and_whole(tmp_path):
    shutil.copytree(CATALOGUES, tmp_path, dirs_exist_ok=True)
    subprocess.run([sys.executable, CHECKOUT / ".ci" / "translate", tmp_path], check=True)

    assert not [source for source, chinese in texts(tmp_path).items() if not chinese], "See .ci/translate"
    assert texts(tmp_path) == texts(CATALOGUES), "Run .ci/translate"
    assert (tmp_path / "zh_CN.qm").read_bytes() == (CATALOGUES / "zh_CN.qm").read_bytes(), "Run .ci/translate"


def test_a_translation_fills_the_same_places_as_its_source():
    def places(text):
        return set(re.findall(r"\{\w[^{}]*\}", text))

    assert not [source for source, chinese in texts(CATALOGUES).items() if places(source) != places(chinese)]


@pytest.mark.parametrize(
    ("system", "choice", "language"),
    [
        ("zh_CN", "system", "zh_CN"),
        ("zh_TW", "system", "zh_CN"),
        ("de_DE", "system", "en"),
        ("zh_CN", "en", "en"),
    ],
)
def test_the_language_follows_the_system_unless_one_is_chosen(monkeypatch, system, choice, language):
    monkeypatch.setattr(translation.QLocale, "system", lambda: QLocale(system))
    assert language_for(choice) == language
