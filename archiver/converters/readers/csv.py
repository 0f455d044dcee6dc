"""CSV and its cousins, as people and spreadsheets save them. Values stay exactly as typed."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, pairwise, tee

from archiver.converters.document import Block, Document, Source
from archiver.converters.readers.office.sheets.cells import Row
from archiver.converters.readers.office.sheets.layout import lay_out
from archiver.converters.readers.text import open_text
from archiver.model import limits

_DELIMITERS = "\t;,|"  # where two fit as well, the first wins
_NO_DELIMITER = "\x1f"
_DECLARED_DELIMITER = re.compile(r'"?sep=([^"\n])"?[\s,;]*', re.IGNORECASE)
_QUOTED = re.compile(r'(?<![^\s;,|])"(?:[^"]|"")*+"(?![^\s;,|])')
_NUMBER_WITH_COMMAS = re.compile(r"\W*\d[\d.]*(?:,\d+|(?:,\d{3})+[\d.]*)?\W*")
_SAMPLE_LINES = 200
_BATCH = 250


def read(source: Source) -> Document:
    return Document(_blocks(source))


def _blocks(source: Source) -> Iterator[Block]:
    csv.field_size_limit(limits.GIGABYTE)
    with open_text(source) as file:
        sample = [file.readline().lstrip("\ufeff"), *islice(file, _SAMPLE_LINES)]
        if declared := _DECLARED_DELIMITER.fullmatch(sample[0]):
            del sample[0]
        delimiter = declared[1] if declared else _delimiter("".join(sample))
        yield from lay_out(chain.from_iterable(_batches(chain(sample, file), delimiter)), is_plain=True)


def _delimiter(sample: str) -> str:
    """The one that parts the most lines into the same number of cells."""
    lines = [line for line in _QUOTED.sub("q", sample).split("\n") if line.strip()]
    best = max(_DELIMITERS, key=lambda delimiter: _fit(lines, delimiter))
    return _NO_DELIMITER if _is_one_column(lines, best) else best


def _fit(lines: list[str], delimiter: str) -> int:
    counts = Counter(line.count(delimiter) for line in lines if delimiter in line)
    return counts.total() + max(counts.values(), default=0)


def _is_one_column(lines: list[str], delimiter: str) -> bool:
    """Whether the delimiter is only punctuation, or a decimal mark, in the values."""
    parted = [line for line in lines if delimiter in line]
    if delimiter == "\t" or len(parted) == len(lines):
        return False
    if delimiter not in lines[0] and all(map(_NUMBER_WITH_COMMAS.fullmatch, lines[1:])):
        return delimiter == ","
    counts = [line.count(delimiter) for line in lines]
    if not counts[0] and 2 * len(parted) < len(lines):
        return not any(count and count == next_count for count, next_count in pairwise(counts))
    is_prose = all(line.count(delimiter) == line.count(f"{delimiter} ") for line in parted)
    return is_prose and _fit(lines, delimiter) < len(lines)


def _batches(lines: Iterator[str], delimiter: str) -> Iterator[list[Row]]:
    """The rows. A stray quotation mark affects its own line alone, and stays in its value."""
    size = _BATCH
    while True:
        lines, again = tee(lines)
        try:
            batch = list(
                islice(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True), size)
            )
        except csv.Error:
            lines = again
            batch, size = ([], 1) if size > 1 else ([_split_loosely(next(lines), delimiter)], _BATCH)
        else:
            if not batch:
                return
        yield batch


def _split_loosely(line: str, delimiter: str) -> Row:
    end = re.escape(delimiter)
    cells = re.findall(rf' *"((?:[^"\\]|""|\\.)*+)" *{end}|([^{end}]*){end}', line.rstrip("\n") + delimiter)
    return [re.sub(r'["\\]"', '"', quoted) or bare for quoted, bare in cells]
