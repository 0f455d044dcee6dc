"""The Flask application: its views, what all templates share, and the error pages."""

import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote

from flask import Flask, g, render_template
from werkzeug.exceptions import HTTPException

from archiver.model.errors import ArchiverError, one_line
from archiver.web import security
from archiver.web.archives import all_archives, archive_named, open_archives
from archiver.web.views import changes, contents, files, front, pages, problems, search

_FLAG = re.compile(r"((?<!\S)--[a-z][a-z-]*(?: (?:all|auto)\b)?)")
_EXPLANATIONS = {
    404: "There is nothing at this address. The page may never have been saved, or a later run pruned it.",
    405: "The reader is read-only.",
    500: "The reader failed. The terminal that runs archiver serve shows why.",
}


def create_app(archives: Sequence[str]) -> Flask:
    app = Flask(__name__)
    app.config["ARCHIVES"] = open_archives(archives)
    app.before_request(security.refuse_other_hosts)
    app.after_request(security.add_headers)
    app.url_value_preprocessor(_take_archive)
    app.url_defaults(_supply_archive)
    app.context_processor(lambda: {"archives": all_archives(), "archive": g.get("archive")})
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters.update(count=_count, readable_url=_readable_url, split_at_flags=_FLAG.split)
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(ArchiverError, _archive_error)
    app.register_error_handler(OSError, _archive_error)
    for views in (front, search):
        app.register_blueprint(views.blueprint)
    for views in (changes, contents, files, pages, problems):
        app.register_blueprint(views.blueprint, url_prefix="/<archive>")
    return app


def _take_archive(_: str | None, values: dict[str, Any] | None) -> None:
    """Views beneath an archive's name find it in `g.archive`."""
    if values and "archive" in values and not security.refuse_other_hosts():
        g.archive = archive_named(values.pop("archive"))


def _supply_archive(endpoint: str, values: dict[str, Any]) -> None:
    if "archive" in g and endpoint != "static" and not endpoint.startswith(("front.", "search.")):
        values.setdefault("archive", g.archive.name)


def _count(number: int, noun: str = "") -> str:
    return f"{number:,} {noun}{'s' if noun and number != 1 else ''}".strip()


def _readable_url(url: str) -> str:
    return one_line(unquote(url.partition("://")[2] or url))


def _http_error(error: HTTPException) -> tuple[str, int]:
    status = error.code or 500
    is_ours = error.description != type(error).description
    message = error.description if is_ours else _EXPLANATIONS.get(status, error.description)
    return render_template("error.html", title=error.name.capitalize(), message=message), status


def _archive_error(error: Exception) -> tuple[str, int]:
    return render_template("error.html", title="The archive cannot be read", message=str(error)), 503
