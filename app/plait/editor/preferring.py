"""What the View menu's switches, themes and languages do."""

from typing import TYPE_CHECKING

from plait.editor.kit.theme import theme
from plait.editor.state.preferences import preferences
from plait_engine.language import tr

if TYPE_CHECKING:
    from plait.editor.window import Window


def flip(window: "Window", name: str) -> None:
    setattr(preferences(), name, not getattr(preferences(), name))
    for canvas, _ in window.desk.panes.values():
        canvas.follow_sheet()


def choose_theme(name: str) -> None:
    preferences().theme = name
    preferences().save()
    theme.choose(name)


def choose_language(window: "Window", code: str) -> None:
    preferences().language = code
    preferences().save()
    window.toast.tell(tr("The language changes when Plait is next started."))
