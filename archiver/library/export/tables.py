"""A row for each page, as JSON Lines or CSV."""

import csv
import io
from collections.abc import Iterator
from itertools import chain

from archiver.library.export.site import Site
from archiver.model.json_text import json_line
from archiver.model.spreadsheet import text_cell

_COLUMNS = ("url", "title", "author", "date", "type", "content")


def jsonl(site: Site) -> Iterator[str]:
    return (json_line(dict(zip(_COLUMNS, row, strict=True))) for row in _rows(site))


def csv_rows(site: Site) -> Iterator[str]:
    for row in chain([_COLUMNS], _rows(site)):
        line = io.StringIO()
        csv.writer(line, lineterminator="\n").writerow(text_cell(value or "") for value in row)
        yield line.getvalue()


def _rows(site: Site) -> Iterator[tuple[str | None, ...]]:
    for page in site.pages:
        fields, content = site.read(page)
        yield page.url, fields.get("title"), fields.get("author"), fields.get("date"), page.type, content
