"""Installs or updates a skill: first its check and its tests, and then, on a second button, its files."""

import asyncio

from plait.editor.kit.dialogs import choose_path
from plait.editor.kit.widgets import Choice, clear, column, framed, label, line_edit, row, tool
from plait.editor.library.skills.shelf import HUE, Skills
from plait.editor.library.work import WorkCard, titled
from plait.skills import installing
from plait.skills.installing import Delivery, SeveralSkills
from plait_engine.language import counted, tr

_MOST_SHOWN = 12


class InstallCard(WorkCard):
    def __init__(self, shelf: Skills, updating: str) -> None:
        super().__init__(
            shelf.workspace,
            tr("Update {name}", name=updating) if updating else tr("Install a skill"),
            "download",
            HUE,
        )
        self.shelf, self.updating = shelf, updating
        self.delivery: Delivery | None = None
        known = shelf.library.catalog.release(updating).source if shelf.library else ""
        self.source = line_edit(tr("Folder or git URL"), "https://…/skills.git", known)
        self.source.setReadOnly(bool(updating))
        self.ref, self.which = (
            line_edit(tr("Branch, tag or commit"), tr("the latest")),
            Choice(tr("Which skill")),
        )
        browse = tool("folder-outline", tr("Choose a folder"), lambda: self.start("", self._browse))
        self.choosing, self.findings = titled(tr("Which skill"), self.which), column(gap=4)
        self.content.addWidget(titled(tr("Folder or git URL"), framed(row(self.source, browse))))
        self.content.addWidget(titled(tr("Branch, tag or commit"), self.ref))
        self.content.addWidget(self.choosing)
        self.content.addLayout(self.findings)
        self.add_button(tr("Check it"), tr("Fetching, checking and testing…"), self._examine)
        self.installing = self.add_button(tr("Install"), tr("Installing…"), self._install, "primary")
        for signal in (self.source.textChanged, self.ref.textChanged, self.which.currentTextChanged):
            signal.connect(self._forget)
        self.source.textChanged.connect(self.choosing.hide)
        browse.setVisible(not updating)
        self.choosing.hide()
        self._forget()

    def submit(self) -> None:
        self.start(tr("Fetching, checking and testing…"), self._examine)

    def _forget(self) -> None:
        self.delivery = None
        self.installing.setEnabled(False)
        clear(self.findings)

    def _asked(self) -> tuple[str, str | None, list[str]]:
        which = [] if self.choosing.isHidden() else [self.which.currentData() or self.which.currentText()]
        return self.source.text().strip(), self.ref.text().strip() or None, which

    async def _browse(self) -> None:
        if folder := await choose_path(self, tr("Choose a skill's folder"), self.workspace.root):
            self.source.setText(str(folder))

    async def _examine(self) -> None:
        self._forget()
        root, asked = self.workspace.root, self._asked()
        if not asked[0]:
            return self.complain(tr("Name a folder or a git URL."))
        try:
            if self.updating:
                delivery = await asyncio.to_thread(installing.examine_update, root, self.updating, asked[1])
            else:
                delivery = await asyncio.to_thread(installing.examine, root, *asked)
        except SeveralSkills as several:
            self.which.clear()
            self.which.addItems(several.names)
            self.which.addItem(tr("All of them"), "*")
            self.choosing.show()
            return self.complain(tr("There are several skills here. Choose one, and check again."), "muted")
        if asked != self._asked():
            return None
        self._show(delivery)
        self.delivery = delivery
        self.installing.setEnabled(delivery.passed)
        if not delivery.passed:
            return self.complain(tr("It did not pass, so it cannot be installed."))
        words = [tr("It passed, with nothing run live.")]
        if delivery.commit:
            words.append(tr("The commit is {commit}.", commit=delivery.commit[:10]))
        return self.complain(" ".join(words), "good")

    def _show(self, delivery: Delivery) -> None:
        def say(words: str, tone: str = "muted", bold: bool = False) -> None:
            self.findings.addWidget(label(words[:600], tone, size=12, bold=bold, wrap=True))

        for arrival in delivery.arrivals:
            say(arrival.skill.key, "", bold=True)
            if arrival.replaces == arrival.skill.version:
                say(tr("These very files are installed and current."))
                continue
            if arrival.replaces:
                say(
                    tr(
                        "It becomes current in place of {version}, which stays beside it.",
                        version=arrival.replaces,
                    ),
                    "warn",
                )
            for ability in arrival.abilities:
                say(ability, "")
            for test in (test for test in arrival.tests if not test.passed):
                say(f"✗ {test.name}: {test.why}", "bad")
            passed, total = sum(test.passed for test in arrival.tests), len(arrival.tests)
            tests = counted(total, tr("{n:,} smoke test"), tr("{n:,} smoke tests"))
            say(
                tr("{passed} of {tests} passed.", passed=passed, tests=tests)
                if total
                else tr("No tests were run.")
            )
        for problem in sorted(delivery.problems, key=lambda problem: problem.severity)[:_MOST_SHOWN]:
            say(f"{problem.file}: {problem.message}", "bad" if problem.severity == "error" else "warn")

    async def _install(self) -> None:
        if delivery := self.delivery:
            self._forget()
            said = await asyncio.to_thread(installing.install, self.workspace.root, delivery)
            await self.shelf.written()
            self.workspace.noticed.emit(" ".join(said[:3]))
            self.shelf.open(delivery.arrivals[0].skill.name)
