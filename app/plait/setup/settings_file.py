"""Reads and saves a project's plait.yaml, which need not exist yet."""

from pathlib import Path

from plait.folders import SETTINGS_FILE
from plait_engine.document.files import read_text, write_text
from plait_engine.document.tree import Document
from plait_engine.errors import Invalid
from plait_engine.language import tr


def settings_document(root: Path) -> Document:
    path = root / SETTINGS_FILE
    return Document(read_text(path, SETTINGS_FILE) if path.exists() else "", SETTINGS_FILE)


def save_settings(root: Path, document: Document) -> None:
    try:
        write_text(root / SETTINGS_FILE, document.text)
    except OSError as problem:
        message = tr("The file cannot be written: {cause}. Check its permissions.", cause=problem.strerror)
        raise Invalid.because("unwritable", message, SETTINGS_FILE) from None
