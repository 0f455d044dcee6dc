"""A row for each page, as JSON Lines or CSV, and a row for each chunk."""

import csv
import io
from collections.abc import Iterator
from itertools import chain

from archiver.library import chunks
from archiver.library.export.selection import Selection
from archiver.model.json_text import json_line
from archiver.model.spreadsheet import text_cell

_COLUMNS = ("url", "title", "author", "date", "type", "content")


def jsonl(pages: Selection) -> Iterator[str]:
    return map(json_line, _rows(pages))


def csv_rows(pages: Selection) -> Iterator[str]:
    columns = [*_COLUMNS, *["version"] * any("version" in pages.fields(page) for page in pages)]
    for row in chain([columns], (map(row.get, columns) for row in _rows(pages))):
        line = io.StringIO()
        csv.writer(line, lineterminator="\n").writerow(text_cell(value or "") for value in row)
        yield line.getvalue()


def chunk_lines(pages: Selection, size: int) -> Iterator[str]:
    for page in pages:
        with pages.open(page) as (fields, blocks):
            for number, chunk in enumerate(chunks.cut(blocks, size, page.type == "txt"), 1):
                yield json_line(
                    {
                        "id": f"{page.file.removesuffix('.md')}-{number}",
                        "url": page.url,
                        "anchor": pages.links.fragment(page.url, chunk.anchor),
                        "title": fields.get("title"),
                        "headings": chunk.headings,
                        "content": chunk.content,
                    }
                    | _version(fields)
                )


def _rows(pages: Selection) -> Iterator[dict[str, str | None]]:
    for page in pages:
        with pages.open(page) as (fields, blocks):
            known = {"url": page.url, "type": page.type, "content": "".join(block.source for block in blocks)}
        yield {column: known.get(column, fields.get(column)) for column in _COLUMNS} | _version(fields)


def _version(fields: dict[str, str]) -> dict[str, str]:
    return {"version": fields["version"]} if "version" in fields else {}
