"""The runs, what each changed, and a file's difference by word."""

from flask import Blueprint, abort, g, render_template, request

from archiver.api import history
from archiver.model.errors import ArchiverError
from archiver.model.word_diff import diff_lines
from archiver.web.views.paging import requested_slice

blueprint = Blueprint("changes", __name__)
_RUNS_SHOWN, _FILES_SHOWN, _LINES_SHOWN = 100, 200, 2000


@blueprint.get("/changes")
def runs() -> str:
    newest_first = reversed(history.runs(g.archive.reader.root))
    return render_template("runs.html", runs=requested_slice(newest_first, _RUNS_SHOWN))


@blueprint.get("/changes/<int:number>")
def run(number: int) -> str:
    kind = request.args.get("change", "")
    try:
        with history.open_diff(g.archive.reader.root, number=number, with_text=False) as (found, files):
            shown = requested_slice((file for file in files if kind in ("", file.change)), _FILES_SHOWN)
    except ArchiverError as error:
        abort(404, str(error))
    listing = g.archive.reader.listing()
    pages = {file.file: listing.by_file(file.file) for file in shown.items}
    return render_template("run.html", run=found, kind=kind, files=shown, pages=pages)


@blueprint.get("/changes/<int:number>/<path:name>")
def difference(number: int, name: str) -> str:
    try:
        found = history.diff(g.archive.reader.root, name, run=number)
    except ArchiverError as error:
        abort(404, str(error))
    file = next((file for file in found.files if file.file == name), None)
    if not file:
        abort(404, f"Run {number} did not change this file.")
    return render_template(
        "difference.html",
        run=found.run,
        file=file,
        page=g.archive.reader.listing().by_file(name),
        lines=requested_slice(diff_lines(file.diff), _LINES_SHOWN),
    )
