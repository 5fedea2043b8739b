"""Finds the places in a window where planted markup has stopped being text."""

from PySide6.QtGui import QAction, Qt, QTextDocument, QTextFormat
from PySide6.QtWidgets import QAbstractItemView, QLabel, QTabBar, QTextEdit

MARKUP = "<img src=planted><a href=planted>茶</a>"
_SOURCES = (QTextFormat.Property.ImageName, QTextFormat.Property.AnchorHref)


def _obeys(document):
    return any("planted" in form.stringProperty(key) for form in document.allFormats() for key in _SOURCES)


def would_obey(text):
    """For wherever Qt guesses the format, as in a tooltip."""
    if not (isinstance(text, str) and "planted" in text and Qt.mightBeRichText(text)):
        return False
    document = QTextDocument()
    document.setHtml(text)
    return _obeys(document)


def _cells(view, role):
    model, parents = view.model(), [view.rootIndex()]
    is_table = hasattr(view, "columnWidth")
    while model and parents:
        parent = parents.pop()
        for number in range(min(model.rowCount(parent), 50)):
            columns = range(model.columnCount(parent) if is_table else 1)
            yield from (model.index(number, column, parent).data(role) for column in columns)
            if hasattr(view, "expand"):
                parents.append(model.index(number, 0, parent))


def _guessed_texts(widget):
    yield from (widget.toolTip(), widget.whatsThis())
    if isinstance(widget, QLabel) and widget.textFormat() != Qt.TextFormat.PlainText:
        yield widget.text()
    elif isinstance(widget, QTabBar):
        yield from map(widget.tabToolTip, range(widget.count()))
    elif isinstance(widget, QAbstractItemView):
        yield from _cells(widget, Qt.ItemDataRole.ToolTipRole)


def widgets_in(parent):
    """Unlike `findChildren`, this leaves no wrappers with the parent, which would look like a leak."""
    found = [parent]
    for widget in found:
        found += (child for child in widget.children() if child.isWidgetType())
    return found


def obeyed_in(window):
    """Each label, tooltip, list and text view that shows the markup as an image or a link."""
    found = [action.text() for action in window.findChildren(QAction) if would_obey(action.toolTip())]
    for widget in widgets_in(window):
        is_rich = isinstance(widget, QTextEdit) and _obeys(widget.document())
        if is_rich or any(map(would_obey, _guessed_texts(widget))):
            found.append(f"{type(widget).__name__} {widget.accessibleName()}")
    return found
