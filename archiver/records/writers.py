"""Records as JSON Lines and as CSV, streamed. Open the file with `newline=""`."""

import csv
import json
import tempfile
from collections.abc import Iterable, Mapping
from typing import Any, TextIO

from archiver.model.json_text import json_line, json_text
from archiver.model.spreadsheet import text_cell

SOURCE = "_source"  # the key under which each record names its page

_CONTROLS = dict.fromkeys((*range(9), *range(11, 32), *range(0x7F, 0xA0)), " ")


def write_jsonl(records: Iterable[Mapping[str, Any]], file: TextIO) -> None:
    for record in records:
        file.write(json_line(record))


def write_csv(records: Iterable[Mapping[str, Any]], file: TextIO) -> None:
    """One column for each key of any record. Lists and objects stand in their cells as JSON."""
    keys: dict[str, None] = {}
    # The header must wait for the last record, so the rows wait in a file.
    with tempfile.TemporaryFile("w+", encoding="utf-8") as waiting:
        for record in records:
            keys.update(dict.fromkeys(record))
            waiting.write(json_line(record))
        if not keys:
            return
        columns = sorted(keys, key=lambda key: key == SOURCE)
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(_cell, columns))
        waiting.seek(0)
        for record in map(json.loads, waiting):
            writer.writerow(_cell(record.get(column)) for column in columns)


def _cell(value: object) -> str:
    if isinstance(value, str):
        return text_cell(value.translate(_CONTROLS))
    return "" if value is None else json_text(value)
