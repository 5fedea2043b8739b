"""The checks of `plait doctor`."""

import asyncio

from plait.editor.kit.widgets import clear, column, label
from plait.editor.library.work import TONES, WorkCard
from plait.editor.state import trust
from plait.editor.state.workspace import Workspace
from plait.setup.doctor import examine
from plait_engine.language import sayable, tr

# What a finding's status and kind may be, beyond those that `wording` has.
_WORDS = (
    sayable("ok"),
    sayable("warning"),
    sayable("model"),
    sayable("server"),
    sayable("workflow"),
    sayable("knowledge"),
    sayable("skills"),
    sayable("settings"),
)


class DoctorCard(WorkCard):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, tr("Check the project"), "stethoscope", "accent")
        checking = tr("Checking models, servers and workflows…")
        self.add_button(tr("Check again"), checking, self._check)
        self.start(checking, self._check)

    async def _check(self) -> None:
        workspace = self.workspace
        if await workspace.permitted(await asyncio.to_thread(trust.for_project, workspace.root)):
            findings = await workspace.engine.call(lambda project: examine(project.connections))
            clear(self.content)
            for found in sorted(findings, key=lambda found: found.status not in ("failed", "warning")):
                title = label(
                    f"{tr(found.status)} · {tr(found.kind)} {found.name}",
                    TONES[found.status],
                    size=12,
                    wrap=True,
                )
                self.content.addLayout(
                    column(title, label(found.message[:1500], "muted", size=12, wrap=True), gap=1)
                )
