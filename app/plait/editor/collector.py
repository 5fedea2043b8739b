"""Keeps Python's cycle collector, which stalls every thread, out of the user's way."""

import gc
import sys
import time

from PySide6.QtCore import QObject, QTimer

_TICK_MILLISECONDS = 250
# A tick in which the process used less CPU than this was idle.
_IDLE_SECONDS = 0.01


class Collector(QTimer):
    """Full collections wait for an idle moment, and leave out the libraries, which stay for good."""

    def __init__(self, owner: QObject) -> None:
        super().__init__(owner, interval=_TICK_MILLISECONDS)
        self._modules, self._used, self._idle_ticks = 0, 0.0, 0
        # The last figure is for a process that is never idle.
        gc.set_threshold(20_000, 1, 40)
        self.timeout.connect(self._tick)
        self._tick()
        # The first window makes many objects and no garbage.
        gc.disable()
        QTimer.singleShot(_TICK_MILLISECONDS, gc.enable)
        self.start()

    def _tick(self) -> None:
        self._idle_ticks = self._idle_ticks + 1 if time.process_time() - self._used < _IDLE_SECONDS else 0
        if len(sys.modules) > self._modules + 20:
            self._modules = len(sys.modules)
            gc.freeze()
        elif self._idle_ticks >= 4 and gc.get_count()[2]:
            gc.collect()
        self._used = time.process_time()
