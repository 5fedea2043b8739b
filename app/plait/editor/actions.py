"""One table of everything that the window can do. It feeds the menus, the shortcuts and the palette."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from plait.editor.canvas.pane import ZOOM_STEP
from plait.editor.temporal import choose_address

if TYPE_CHECKING:
    from plait.editor.window import Window


class Entry(NamedTuple):
    """`keys` are shortcuts, split by spaces. One that is `on_canvas` works only while that has the focus."""

    title: str
    do: "Callable[[Window], object]"
    keys: str = ""
    glyph: str = ""
    on_canvas: bool = False
    checked: "Callable[[Window], bool] | None" = None


def _align(edge: str) -> Entry:
    return Entry(f"Align {edge}", lambda w: w.canvas.commands.align(edge), glyph="align-horizontal-left")


def _view(name: str, keys: str) -> Entry:
    return Entry(
        f"{name} view", lambda w: w.desk.show_view(name), keys, checked=lambda w: w.desk.view == name
    )


def _theme(name: str) -> Entry:
    return Entry(f"{name.title()} theme", lambda w: w.choose_theme(name), checked=lambda w: w.theme_is(name))


def _switch(title: str, name: str, keys: str = "") -> Entry:
    return Entry(title, lambda w: w.flip(name), keys, checked=lambda w: w.is_on(name))


def _tab(name: str, keys: str = "") -> Entry:
    return Entry(f"Show {name}", lambda w: w.show_tab(name), keys)


# None is a separator.
MENUS: dict[str, list[Entry | None]] = {
    "File": [
        Entry("New workflow…", lambda w: w.files.new_workflow(), "Ctrl+N", "plus"),
        Entry("New project…", lambda w: w.shell.new_project(w), "Ctrl+Shift+N"),
        Entry("Open project…", lambda w: w.shell.choose_project(w), "Ctrl+O", "folder-open-outline"),
        Entry("Recent projects…", lambda w: w.files.choose_recent()),
        Entry("Open an exported run…", lambda w: w.runs.commands.open_file()),
        Entry("Fetch runs from Temporal…", choose_address, glyph="cloud-download-outline"),
        None,
        Entry("Save", lambda w: w.sheet.save(), "Ctrl+S", "content-save-outline"),
        Entry(
            "Save all",
            lambda w: [sheet.save() for sheet in w.workspace.sheets if sheet.unsaved],
            "Ctrl+Shift+S",
        ),
        Entry("Rename the file…", lambda w: w.files.rename()),
        Entry("Delete the file…", lambda w: w.files.delete()),
        Entry("Commit…", lambda w: w.show_tab("Changes"), "Ctrl+Shift+G", "source-commit"),
        Entry("Review the changes", lambda w: w.show_tab("Changes"), glyph="file-compare"),
        Entry(
            "Compare with a revision…",
            lambda w: w.turned_to("Changes").timeline.changes.choose_base(),
            glyph="source-branch",
        ),
        None,
        Entry("Import from Dify or Prompt flow…", lambda w: w.files.import_workflow(), glyph="import"),
        Entry("Export to a folder…", lambda w: w.files.export_bundle(), glyph="export"),
        Entry("Export the run…", lambda w: w.runs.commands.export()),
        Entry("Export as PNG…", lambda w: w.files.export("png")),
        Entry("Export as SVG…", lambda w: w.files.export("svg")),
        Entry("Export as Mermaid…", lambda w: w.files.export("mmd")),
        None,
        Entry("Close file", lambda w: w.files.close_sheet(w.sheet), "Ctrl+W"),
        Entry("Close project", lambda w: w.shell.close_project(w)),
        Entry("Quit", lambda w: w.shell.quit(), "Ctrl+Q"),
    ],
    "Edit": [
        Entry("Undo", lambda w: w.step_history("Undo", w.sheet.undo), "Ctrl+Z", "undo"),
        Entry("Redo", lambda w: w.step_history("Redo", w.sheet.redo), "Ctrl+Shift+Z Ctrl+Y", "redo"),
        None,
        Entry("Cut", lambda w: w.editing.cut(), "Ctrl+X", "content-cut", True),
        Entry("Copy", lambda w: w.editing.copy(), "Ctrl+C", "content-copy", True),
        Entry("Paste", lambda w: w.editing.paste(), "Ctrl+V", "content-paste", True),
        Entry("Duplicate", lambda w: w.canvas.commands.duplicate(), "Ctrl+D", "content-duplicate", True),
        Entry("Delete", lambda w: w.canvas.commands.delete(), "Del Backspace", "delete-outline", True),
        Entry("Select all", lambda w: w.canvas.commands.select_all(), "Ctrl+A", on_canvas=True),
        None,
        Entry("Find", lambda w: w.search(), "Ctrl+F", "magnify"),
        Entry("Replace in the YAML", lambda w: w.source.finder.open(), "Ctrl+H", "find-replace"),
        Entry("Search nodes and commands", lambda w: w.open_palette(), "Ctrl+K Ctrl+Shift+P"),
    ],
    "Node": [
        Entry("Add node…", lambda w: w.canvas.commands.add(), "A", "plus", True),
        Entry("Add note", lambda w: w.canvas.commands.add_note(), "N", "note-outline", True),
        Entry("Connect…", lambda w: w.canvas.commands.connect(), "C", "ray-start-arrow", True),
        Entry("Disconnect…", lambda w: w.canvas.commands.disconnect(), "Shift+C", on_canvas=True),
        Entry("Rename…", lambda w: w.canvas.commands.rename(), "F2", "rename-box"),
        None,
        Entry("Wrap in a loop", lambda w: w.canvas.commands.wrap("loop"), "L", "repeat", True),
        Entry("Wrap in a parallel", lambda w: w.canvas.commands.wrap("parallel"), "P", "call-split", True),
        Entry("Extract to a workflow…", lambda w: w.canvas.commands.extract(), "E", "sitemap", True),
        Entry(
            "Turn into a skill…",
            lambda w: w.library.resources.skills.from_selection(),
            glyph="school-outline",
        ),
        Entry("Move into a frame…", lambda w: w.canvas.commands.move_to_frame(), "M", on_canvas=True),
        Entry("Collapse or expand", lambda w: w.canvas.commands.fold(), "X", "arrow-collapse", True),
        Entry("Open the called workflow", lambda w: w.files.open_callee()),
        None,
        *map(_align, ("left", "right", "top", "bottom")),
        Entry("Distribute", lambda w: w.canvas.commands.distribute()),
        Entry("Tidy the layout", lambda w: w.canvas.commands.tidy(), "Ctrl+Shift+L", "sitemap-outline"),
    ],
    "View": [
        _view("Canvas", "Ctrl+1"),
        _view("Split", "Ctrl+2"),
        _view("YAML", "Ctrl+3"),
        None,
        Entry("Zoom in", lambda w: w.canvas.zoom(w.canvas.camera.scale * ZOOM_STEP), "Ctrl+= Ctrl++"),
        Entry("Zoom out", lambda w: w.canvas.zoom(w.canvas.camera.scale / ZOOM_STEP), "Ctrl+-"),
        Entry("Fit", lambda w: w.canvas.fit(), "Ctrl+0", "fit-to-screen-outline"),
        _switch("Data wires", "data_wires", "Ctrl+Shift+D"),
        _switch("Snap", "snap"),
        None,
        Entry("Left pane", lambda w: w.toggle(w.library), "Ctrl+B", checked=lambda w: w.shows(w.library)),
        Entry(
            "Right pane", lambda w: w.toggle(w.inspector), "Ctrl+I", checked=lambda w: w.shows(w.inspector)
        ),
        Entry("Bottom pane", lambda w: w.toggle(w.timeline), "Ctrl+J", checked=lambda w: w.shows(w.timeline)),
        Entry("Next pane", lambda w: w.next_pane(), "F6"),
        Entry("Next file", lambda w: w.files.next_sheet(), "Ctrl+Tab Ctrl+PgDown"),
        *map(_tab, ("Project", "Nodes", "Library")),
        _tab("Problems", "Ctrl+Shift+M"),
        None,
        *map(_theme, ("system", "light", "dark")),
    ],
    "Run": [
        Entry("Run", lambda w: w.running.run(), "F5 Ctrl+R", "play"),
        Entry("Stop", lambda w: w.running.stop(), "Shift+F5", "stop"),
        Entry("Resume", lambda w: w.running.resume(), "Ctrl+F5", "play-pause"),
        Entry("Clear the run from the canvas", lambda w: w.running.clear()),
        None,
        *map(_tab, ("Timeline", "Waiting")),
        None,
        _tab("Chat", "Ctrl+Shift+K"),
        Entry(
            "New conversation",
            lambda w: w.turned_to("Chat").chat.page.begin_anew(),
            glyph="chat-plus-outline",
        ),
        None,
        Entry("Start the server", lambda w: w.server.start(), glyph="server"),
        Entry("Stop the server", lambda w: w.server.stop()),
        Entry("Open the approval page", lambda w: w.server.open_approvals()),
    ],
    "Library": [
        Entry("Connect a model…", lambda w: w.library.resources.connect_model(), glyph="creation"),
        Entry("Add an MCP server…", lambda w: w.library.resources.add_server(), glyph="server"),
        Entry("New skill…", lambda w: w.library.resources.skills.create(), glyph="school-outline"),
        Entry("Install a skill…", lambda w: w.library.resources.skills.install(), glyph="download"),
        Entry("Match a request to skills…", lambda w: w.library.resources.skills.match(), glyph="target"),
        Entry("Check the project", lambda w: w.library.resources.check(), glyph="stethoscope"),
    ],
    "Debug": [
        Entry("Step", lambda w: w.running.step(over=False), "F11", "debug-step-into"),
        Entry("Step over", lambda w: w.running.step(over=True), "F10", "debug-step-over"),
        Entry("Pause", lambda w: w.running.pause(), "F7", "pause"),
        Entry("Run to here", lambda w: w.running.run_to_here(), "Ctrl+F10"),
        Entry("Set or clear a breakpoint", lambda w: w.running.toggle_breakpoints(), "F9", "circle"),
        Entry(
            "Pause on failure",
            lambda w: w.workspace.debugging.flip_stop_on_failure(),
            checked=lambda w: w.workspace.debugging.stops_on_failure,
        ),
        None,
        Entry("Re-run", lambda w: w.running.rerun(from_here=False), "F8", "replay"),
        Entry("Re-run from here", lambda w: w.running.rerun(from_here=True), "Shift+F8"),
        Entry("Re-run with another model…", lambda w: w.running.rerun_with_model()),
        Entry("Run this node alone", lambda w: w.running.run_alone(), "Ctrl+F8"),
        Entry("Pin or unpin the output", lambda w: w.running.toggle_pin(), "Ctrl+P", "pin"),
        None,
        Entry("Clear breakpoints and pins", lambda w: w.workspace.debugging.clear(w.sheet)),
    ],
    "Test": [
        _tab("Tests"),
        Entry("Run all tests", lambda w: w.tests.page.commands.run_all(), "Ctrl+T", "test-tube"),
        Entry("Run the selected test", lambda w: w.tests.page.commands.run_one()),
        Entry("Open the test on the timeline", lambda w: w.tests.page.commands.open()),
        Entry("Edit the selected test", lambda w: w.tests.page.commands.edit()),
        None,
        Entry(
            "Save the run as a test",
            lambda w: w.tests.page.commands.save(),
            "Ctrl+Shift+T",
            "record-circle-outline",
        ),
        Entry("Update the selected test", lambda w: w.tests.page.commands.update(only_chosen=True)),
        Entry("Update failing tests", lambda w: w.tests.page.commands.update()),
        None,
        _tab("Evals"),
        Entry("Run the eval", lambda w: w.evals.shown().run(), glyph="chart-scatter-plot"),
        Entry("Run the eval afresh", lambda w: w.evals.shown().run(resume=False)),
        Entry("Score the eval's last runs again", lambda w: w.evals.shown().run(resume=True)),
        Entry("Stop the eval", lambda w: w.evals.shown().stop()),
        Entry("Edit the evals", lambda w: w.evals.shown().edit()),
        Entry("Open other evals…", lambda w: w.evals.shown().choose()),
        Entry("Open the eval cell's trace", lambda w: w.evals.page.open_trace()),
        Entry("Set the eval's baseline", lambda w: w.evals.shown().set_baseline()),
        Entry("Save the eval as CSV…", lambda w: w.evals.shown().save()),
        None,
        Entry("Add a CI file", lambda w: w.tests.page.commands.add_ci()),
    ],
    "History": [
        _tab("Runs"),
        Entry("Search runs", lambda w: w.runs.commands.search(), "Ctrl+Shift+F", "magnify"),
        Entry("Open the selected run", lambda w: w.runs.commands.open()),
        Entry("Compare runs", lambda w: w.runs.commands.compare(), glyph="compare-horizontal"),
        Entry("Copy the run's id", lambda w: w.runs.commands.copy_id()),
        None,
        Entry("Thumbs up", lambda w: w.runs.commands.rate("up"), glyph="thumb-up-outline"),
        Entry("Thumbs down", lambda w: w.runs.commands.rate("down"), glyph="thumb-down-outline"),
        Entry("Write a note on the run…", lambda w: w.runs.commands.write_note(), glyph="note-text-outline"),
        None,
        Entry("Delete runs…", lambda w: w.runs.commands.delete(), glyph="delete-outline"),
        Entry("Prune old runs…", lambda w: w.runs.commands.choose_pruning(), glyph="broom"),
        None,
        _tab("Cost"),
        Entry("Save the cost as CSV…", lambda w: w.cost.save(), glyph="file-delimited-outline"),
    ],
}

CANVAS_MENU = (
    *("Add node…", "Add note", "Paste", None, "Connect…", "Rename…", "Copy", "Duplicate", "Delete", None),
    *("Wrap in a loop", "Wrap in a parallel", "Extract to a workflow…", "Turn into a skill…"),
    *("Collapse or expand", None),
    *(
        "Set or clear a breakpoint",
        "Pin or unpin the output",
        "Run this node alone",
        "Re-run from here",
        None,
    ),
    *("Align left", "Align top", "Distribute", "Tidy the layout"),
)
