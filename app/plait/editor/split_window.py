"""A window with a middle, and panes to its left, to its right and below it that can be shut."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from plait.editor.kit.later import Slot
from plait.editor.state.preferences import preferences

_USUAL_SIZES = {"across": [220, 900, 330], "down": [560, 290]}
_LOW_SCREEN = 850  # pixels: the middle gets more of the height


class SplitWindow(QWidget):
    splitters: dict[str, QSplitter]

    def split(self, left: QWidget, middle: QWidget, right: QWidget, bottom: QWidget) -> QSplitter:
        # A splitter keeps a pane shut only if it has a least size.
        left.setMinimumWidth(200)
        right.setMinimumWidth(280)
        bottom.setMinimumHeight(110)
        down = self._splitter("down", Qt.Orientation.Vertical, [middle, bottom], middle)
        across = self._splitter("across", Qt.Orientation.Horizontal, [left, down, right], down)
        self.splitters = {"across": across, "down": down}
        return across

    def _splitter(self, name: str, way: Qt.Orientation, panes: list[QWidget], middle: QWidget) -> QSplitter:
        made = QSplitter(way, handleWidth=1)
        for number, pane in enumerate(panes):
            made.addWidget(pane)
            made.setStretchFactor(number, pane is middle)
            made.setCollapsible(number, pane is not middle)
        is_low = name == "down" and self.screen().availableSize().height() < _LOW_SCREEN
        made.setSizes(preferences().panes.get(name, [450, 220] if is_low else _USUAL_SIZES[name]))
        return made

    def _slot_of(self, pane: QWidget) -> tuple[str, int]:
        held = pane.parentWidget() if isinstance(pane.parentWidget(), Slot) else pane
        return next(
            (name, n) for name, s in self.splitters.items() for n in range(s.count()) if s.widget(n) is held
        )

    def shows(self, pane: QWidget) -> bool:
        name, number = self._slot_of(pane)
        return self.splitters[name].sizes()[number] > 0

    def toggle(self, pane: QWidget) -> None:
        name, number = self._slot_of(pane)
        sizes = self.splitters[name].sizes()
        change = -sizes[number] or _USUAL_SIZES[name][number]
        sizes[number] += change
        sizes[name == "across"] -= change
        self.splitters[name].setSizes(sizes)

    def open_pane(self, pane: QWidget) -> None:
        if not self.shows(pane):
            self.toggle(pane)

    def remember_sizes(self) -> None:
        preferences().geometry = bytes(self.saveGeometry().data())
        preferences().panes = {name: splitter.sizes() for name, splitter in self.splitters.items()}
