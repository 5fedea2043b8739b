import asyncio

from PySide6.QtWidgets import QDialog, QPlainTextEdit, QPushButton, QWidget

from plait.editor.kit import dialogs


async def test_details_that_wrap_do_not_run_under_the_buttons(qapp):
    parent = QWidget()
    asking = asyncio.create_task(
        dialogs.ask(parent, "Trust?", "Read this. " * 12, "connect to 客服 " * 30, "Go")
    )
    for _ in range(5):
        await asyncio.sleep(0)
        qapp.processEvents()
    dialog = parent.findChild(QDialog)
    details, cancel = dialog.findChild(QPlainTextEdit), dialog.findChild(QPushButton)
    assert details.geometry().bottom() < cancel.geometry().top()
    dialog.reject()
    assert await asking is None
