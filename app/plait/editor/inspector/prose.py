"""Long text: a box in the form, and a roomy editor beside a preview of the filled-in text."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QToolButton

from plait.editor.forms.base import OnChange, Suggest
from plait.editor.inspector.fields import Line
from plait.editor.inspector.subject import Subject
from plait.editor.kit.text import FILE_BOUND, TextField, viewer
from plait.editor.kit.widgets import button, column, label, row, tool
from plait_engine.language import tr

_LONGEST_PREVIEW = 50_000


class Prose(Line):
    def __init__(
        self, name: str, on_change: OnChange, subject: Subject, suggest: Suggest | None, *, required: bool
    ) -> None:
        super().__init__(name, on_change, suggest, required=required, least=4 if required else 2, mono=False)
        self.controls.append(_opener(self, subject))


class Program(Line):
    """Code, in which Tab indents. Escape leaves the box."""

    def __init__(self, name: str, on_change: OnChange, subject: Subject, *, required: bool) -> None:
        super().__init__(name, on_change, None, required=required, least=6)
        self.box.setTabChangesFocus(False)
        self.controls.append(_opener(self, subject))


def _opener(line: Line, subject: Subject) -> QToolButton:
    return tool(
        "arrow-expand", tr("Open {name} in the large editor", name=line.name), lambda: Roomy(line, subject)
    )


class Roomy(QFrame):
    """Floats over the window, and mirrors the form's own box."""

    def __init__(self, prose: Line, subject: Subject) -> None:
        window = prose.window()
        super().__init__(window)
        self.prose, self.subject = prose, subject
        self.setProperty(FILE_BOUND, True)
        self.setObjectName("float")
        self.box = TextField(
            tr("Large {name}", name=prose.name), prose.box.text(), least=2, most=0, mono=False
        )
        self.box.suggest = prose.box.suggest
        self.box.setFont(prose.box.font())
        self.box.setTabChangesFocus(prose.box.tabChangesFocus())
        self.preview = viewer(tr("Preview"), most=0)
        has_run = subject.sheet.run.trace is not None
        about = (
            tr("Preview · with the values of the run shown")
            if has_run
            else tr("Preview · run once to see every value filled in")
        )
        title = label(f"{subject.node_id or 'workflow'} · {prose.name}", size=14, bold=True)
        sides = row(gap=12)
        if self.box.suggest:
            sides.addLayout(column(label(tr("Type ${ to insert a value"), "muted", size=12), self.box), 1)
            sides.addLayout(column(label(about, "muted", size=12), self.preview), 1)
        else:
            sides.addWidget(self.box)
        heading = row(title, "stretch", button(tr("Done"), self.dismiss, "primary"))
        self.setLayout(column(heading, sides, margins=16, gap=10))
        self.box.edited.connect(self._typed)
        prose.box.textChanged.connect(self._follow)
        prose.destroyed.connect(self.deleteLater)
        window.installEventFilter(self)
        self._place()
        self._follow()
        self.show()
        self.box.setFocus()

    def _place(self) -> None:
        whole = self.window().rect()
        across, down = whole.width() // 10, whole.height() // 8
        self.setGeometry(whole.adjusted(across, down, -across, -down))

    def _typed(self, text: str) -> None:
        self.prose.box.show_text(text)
        self.prose.box.edited.emit(text)

    def _follow(self) -> None:
        text = self.prose.box.text()
        self.box.show_text(text)
        filled = self.subject.preview(text) if self.box.suggest else text
        self.preview.show_text(filled[:_LONGEST_PREVIEW])

    def dismiss(self) -> None:
        self.prose.box.setFocus()
        self.hide()
        self.deleteLater()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False
