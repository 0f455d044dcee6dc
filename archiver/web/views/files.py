"""Images and downloads. Only what index.jsonl names is served, and nothing of it can run."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from flask import Blueprint, Response, abort, g, send_file

from archiver.api.reading import ArchiveReader, ListedPage
from archiver.model import urls
from archiver.model.errors import one_line
from archiver.web.security import FILE_POLICY

blueprint = Blueprint("files", __name__)
_DOWNLOAD = "application/octet-stream"
# Every other kind of file is a download.
_SHOWN = {
    ".avif": "image/avif",
    ".bmp": "image/bmp",
    ".gif": "image/gif",
    ".ico": "image/x-icon",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}


@blueprint.after_request
def _sandbox(response: Response) -> Response:
    if response.status_code < 400:
        response.headers["Content-Security-Policy"] = FILE_POLICY
    return response


@blueprint.get("/files/<name>")
def saved(name: str) -> Response:
    _, file = listed_page(f"files/{name}")
    shown = _SHOWN.get(file.suffix)
    return send_file(file, shown or _DOWNLOAD, as_attachment=not shown)


@blueprint.get("/markdown/<name>")
def markdown(name: str) -> Response:
    return send_file(listed_page(name)[1], "text/markdown", as_attachment=True)


@blueprint.get("/original/<stem>")
def original(stem: str) -> Response:
    page, _ = listed_page(f"{stem}.md")
    if not has_original(page):
        abort(404, "This archive has no original of the page, as in a git clone. Crawl it once to get one.")
    name = one_line(f"{stem.rpartition('-')[0]}.{page.type}")
    if file := _saved_original(page):
        return send_file(file, _DOWNLOAD, as_attachment=True, download_name=name)
    chunks: Iterator[bytes] = g.archive.reader.original(page)
    response = Response(chain([next(chunks, b"")], chunks), mimetype=_DOWNLOAD)
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response


def listed_page(name: str) -> tuple[ListedPage, Path]:
    """The page that has a file, and the file's path. Any other name is answered with 404."""
    reader: ArchiveReader = g.archive.reader
    page = reader.listing().by_file(name) or abort(404)
    file = reader.file(name) or abort(404, f"{name} is missing from the folder. The next crawl restores it.")
    return page, file.absolute()


def has_original(page: ListedPage) -> bool:
    with g.archive.reader.optional_originals() as originals:
        stored = originals and originals.get(urls.key(page.url))
    return bool((stored and stored.revision) or _saved_original(page))


def _saved_original(page: ListedPage) -> Path | None:
    """A partial document's original is among the visible files, so a clone has it too."""
    file: Path | None = g.archive.reader.file(f"files/{page.file.removesuffix('.md')}.{page.type}")
    return file and file.absolute()
