"""Puts the interface into the user's language, from the catalogues in translations/."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from plait_engine.language import translate_with

CATALOGUES = Path(__file__).parents[1] / "translations"
# Each is named in its own words, so that someone who chose wrongly can find the way back.
LANGUAGES = {"en": "English", "zh_CN": "简体中文"}


def language_for(choice: str) -> str:
    """`choice` is "system", or a key of LANGUAGES."""
    if choice in LANGUAGES:
        return choice
    wanted = (name[:2] for name in QLocale.system().uiLanguages())
    return next((known for code in wanted for known in LANGUAGES if known.startswith(code)), "en")


def install_language(application: QCoreApplication, choice: str) -> None:
    """For the windows that are made from now on."""
    for old in application.findChildren(QTranslator):
        application.removeTranslator(old)
        old.setParent(None)
    language = language_for(choice)
    translate_with(str if language == "en" else partial(QCoreApplication.translate, ""))
    if language != "en":
        own = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        for name, folder in ((f"qtbase_{language}", own), (language, str(CATALOGUES))):
            if (translator := QTranslator(application)).load(name, folder):
                application.installTranslator(translator)
